import {
  type DryAction,
  type Guardrails,
  type JsonObject,
  notifyUser,
  sameJson,
} from '@playbus/contracts';
import type { Effect } from '@playbus/flow';
import {
  checkRate,
  type Counted,
  countersOf,
  countsAs,
  type Denial,
  judge,
  recipientsOf,
} from '@playbus/policy';
import type { Records } from './records';
import type { Surroundings } from './surroundings';

/** What governance would say. Rate limits count only this run's actions. */
export class Verdicts {
  readonly actions: DryAction[] = [];
  private readonly moments = new Map<string, number[]>();
  /** What each gate has shown, by its proposal. */
  private readonly shown = new Map<string, JsonObject>();

  constructor(
    private readonly surroundings: Surroundings,
    private readonly records: Records,
    private readonly definitionId: string,
    private readonly guardrails?: Guardrails,
  ) {}

  /** If it is proposed, the effect's `step` is the proposal's id. */
  async on(effect: Effect, now: number): Promise<DryAction> {
    const { nodeId, risk, args, proposal, gateId } = effect;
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
    const party = (name: unknown): Counted['owner'] =>
      typeof name === 'string' ? { id: name, handle: name } : user;
    const notified = verb === notifyUser.name ? party(args.user) : undefined;
    const ruling =
      (kind && this.count({ ...intent, kind, owner: party(proposal?.owner), notified }, now)) ??
      first;
    if (risk === 'gate') this.shown.set(effect.step, args);
    const next = this.shown.get(gateId ?? '')?.next;
    const isCovered = ruling.decision === 'propose' && sameJson(next, { verb, args });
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

  private count(counted: Counted, now: number): Denial | undefined {
    const counters = countersOf(counted);
    for (const { name, limit } of counters) {
      const denial = limit && checkRate(limit, this.moments.get(name)?.at(-limit.count), now);
      if (denial) return denial;
    }
    for (const { name } of counters)
      if (!this.moments.get(name)?.push(now)) this.moments.set(name, [now]);
    return undefined;
  }
}
