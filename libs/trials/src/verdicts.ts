import type { DryAction, Gate, Guardrails } from '@playbus/contracts';
import type { Effect } from '@playbus/flow';
import {
  type Counted,
  countersOf,
  countsAs,
  findParties,
  judge,
  mayUseGate,
  type Parties,
  partiesNamed,
  RateWindows,
  recipientsOf,
  wasShown,
} from '@playbus/policy';
import type { Records } from './records';
import type { Surroundings } from './surroundings';

/** What governance would say. Rate limits count only this run's actions. */
export class Verdicts {
  readonly actions: DryAction[] = [];
  private readonly rates = new RateWindows();
  /** What each gate has shown, by its proposal, until a step has used it. */
  private readonly shown = new Map<string, Gate['next']>();

  constructor(
    private readonly surroundings: Surroundings,
    private readonly records: Records,
    private readonly definitionId: string,
    private readonly guardrails?: Guardrails,
  ) {}

  /** If it is proposed, the effect's `step` is the proposal's id. */
  async on(effect: Effect, now: number): Promise<DryAction> {
    const { nodeId, risk, args, proposal, gateId = '' } = effect;
    const { user, agentId, rules } = this.surroundings;
    const { guardrails, definitionId } = this;
    const verb = effect.verb.name;
    const recipients = recipientsOf(verb, args);
    const kinds = recipients.length > 0 && guardrails?.excludeRecipientsIn;
    const excluded = kinds ? await this.records.excluded(kinds, recipients) : undefined;
    const actor = { kind: 'run' as const, userId: user.id, agentId };
    const intent = {
      verb,
      owner: effect.verb.owner,
      risk,
      args,
      actor,
      step: { definitionId, nodeId },
      guardrails,
      proposal,
      excluded,
    };
    const first = judge(intent, { user: user.role }, rules);
    const kind = countsAs(intent, first);
    const party = (name: string): Counted['owner'] =>
      [user.id, user.handle, user.email].includes(name) ? user : { id: name, handle: name };
    const parties = findParties(partiesNamed(intent), party) as Parties;
    const limited = kind && this.rates.count(countersOf({ ...intent, ...parties, kind }), now);
    const ruling = limited ?? first;
    if (risk === 'gate') this.shown.set(effect.step, (args as unknown as Gate).next);
    const isCovered =
      ruling.decision === 'propose' &&
      mayUseGate(intent) &&
      wasShown(this.shown.get(gateId), intent) &&
      this.shown.delete(gateId);
    const action: DryAction = {
      ...{ nodeId, verb, risk, args, recipients },
      decision: isCovered ? 'allow' : ruling.decision,
      tier: 'tier' in ruling ? ruling.tier : null,
      code: 'code' in ruling ? ruling.code : null,
      reason: 'reason' in ruling && !isCovered ? ruling.reason : null,
      at: new Date(now).toISOString(),
    };
    if (risk !== 'read') this.actions.push(action);
    return action;
  }
}
