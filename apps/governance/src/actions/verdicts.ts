import { Injectable } from '@nestjs/common';
import { type Intent, type NewEvent, Refusal, type Verdict } from '@playbus/contracts';
import { type Decision, EventLog } from '@playbus/event-store';
import {
  checkRecipients,
  countersOf,
  countsAs,
  type Denial,
  isReversible,
  judge,
  type Ruling,
  undoWindowOf,
} from '@playbus/policy';
import { Counters } from '../limits/counters';
import { toFiling } from '../proposals/filing';
import { Parties, type PartiesOf } from '../proposals/parties';
import { Precedents } from '../proposals/precedents';
import { filingFacts } from '../proposals/proposal';
import { CurrentRules } from '../rules/current-rules';
import { CurrentRights } from '../users/current-rights';
import {
  type ActionState,
  currentArgs,
  currentVerdict,
  firstProgress,
  inStream,
  JUDGED,
  type Judgement,
} from './action';
import { Actions } from './actions';
import { failed } from './outcomes';

function toJudgement(intent: Intent, ruling: Ruling, verdict: Verdict): Judgement {
  const { verb, owner, risk, args, step, guardrails } = intent;
  const judgement: Judgement = { verb, owner, risk, args, step, verdict };
  if (guardrails?.scope === 'personal' || intent.actor.privateTo) judgement.personal = true;
  if (risk === 'send' || verdict.decision !== 'allow') judgement.reasoning = intent.reasoning;
  if (ruling.decision === 'deny') return judgement;
  judgement.tier = ruling.tier;
  if (ruling.decision === 'allow') judgement.undoWindowMs = ruling.undoWindowMs;
  else if (isReversible(intent)) judgement.undoWindowMs = undoWindowOf(intent);
  return judgement;
}

function judged(intent: Intent, detail: Judgement, others: NewEvent[] = []): Decision<Verdict> {
  const events = [...inStream(intent.key, 0, [{ type: JUDGED, detail }]), ...others];
  return { events, result: detail.verdict };
}

/** Judges each action once, and commits the verdict, its counts and its proposal together. */
@Injectable()
export class Verdicts {
  constructor(
    private readonly log: EventLog,
    private readonly actions: Actions,
    private readonly rights: CurrentRights,
    private readonly rules: CurrentRules,
    private readonly parties: Parties,
    private readonly precedents: Precedents,
    private readonly counters: Counters,
  ) {}

  async on(intent: Intent): Promise<Verdict> {
    const { workspaceId, actor, cause, key } = intent;
    const ruling = judge(intent, await this.rights.of(intent), await this.rules.of(workspaceId));
    const remembers = ruling.decision === 'propose' || countsAs(intent, ruling) !== undefined;
    if (remembers) return this.withMemory(intent, ruling);
    // Appends without looking first: a repeat is rare, and shows itself by its conflict.
    const verdict: Verdict = ruling.decision === 'deny' ? ruling : { decision: 'allow' };
    const { events } = judged(intent, toJudgement(intent, ruling, verdict));
    const appended = await this.log.append({ workspaceId, actor, cause, events });
    if (appended === 'committed') return verdict;
    return this.again(await this.actions.get(workspaceId, key), intent);
  }

  /** A ruling that depends on earlier actions: their counts, drafts and gates. */
  private async withMemory(intent: Intent, ruling: Ruling): Promise<Verdict> {
    const { workspaceId, key } = intent;
    const parties = await this.parties.of(intent);
    let known: ActionState | undefined;
    const verdict = await this.log.execute<Verdict>(intent, {
      // Counted actions mostly share a counter, and taking turns is cheaper than conflicting.
      contends: countsAs(intent, ruling) ? `limits ${intent.step?.definitionId}` : key,
      decide: async (time) => {
        const [found, decision] = await Promise.all([
          this.actions.find(workspaceId, key),
          this.decide(intent, ruling, parties, time),
        ]);
        known = found;
        return found ? { events: [], result: found.verdict } : decision;
      },
    });
    return known ? this.again(known, intent) : (verdict as Verdict);
  }

  private async decide(
    intent: Intent,
    first: Ruling,
    parties: PartiesOf | Denial,
    time: string,
  ): Promise<Decision<Verdict>> {
    const { workspaceId, actor, cause, key: id } = intent;
    if ('decision' in parties) return judged(intent, toJudgement(intent, first, parties));
    const conclude = (verdict: Verdict): Judgement => ({
      ...toJudgement(intent, first, verdict),
      ownerId: parties.owner.id,
    });
    const gate = first.decision === 'propose' ? await this.precedents.gateFor(intent) : undefined;
    const ruling: Ruling = gate ? { decision: 'allow', tier: 'draft_and_approve' } : first;
    const draft = ruling.decision === 'propose' ? await this.precedents.draftFor(intent) : [];
    if ('pendingId' in draft) {
      const proposalId = draft.pendingId;
      return judged(intent, conclude({ decision: 'propose', proposalId, duplicate: true }));
    }
    const kind = countsAs(intent, first);
    const counters = kind ? countersOf({ ...intent, ...parties, kind }) : [];
    const counts = await this.counters.count(workspaceId, counters, time);
    if ('decision' in counts) return judged(intent, conclude(counts));
    if (ruling.decision !== 'propose') {
      const covered = gate && { gate: { id: gate.id, by: gate.by } };
      const judgement = { ...conclude({ decision: 'allow' }), ...covered };
      return judged(intent, judgement, gate ? [...counts, gate.use] : counts);
    }
    const filing = toFiling(intent, ruling, parties, time);
    const judgement = { ...conclude({ decision: 'propose', proposalId: id }), filing };
    const origin = { workspaceId, actor, cause, id, createdAt: time, version: 1 };
    const facts = filingFacts({ ...judgement, ...origin, progress: firstProgress(judgement) });
    return judged(intent, judgement, [...inStream(id, 1, facts), ...draft, ...counts]);
  }

  /** The current verdict. What is about to be sent is held to the lists as they are now. */
  private async again(action: ActionState, { guardrails, excluded }: Intent): Promise<Verdict> {
    const denial = checkRecipients({
      verb: action.verb,
      args: currentArgs(action),
      guardrails: guardrails ?? action.filing?.guardrails,
      excluded,
    });
    const isDue = (one: ActionState): boolean =>
      currentVerdict(one).decision === 'allow' && !one.progress.performedAt;
    if (!denial || !isDue(action)) return currentVerdict(action);
    const error = { code: denial.code, message: denial.reason };
    const blocked = await this.actions.change(action, (now) =>
      isDue(now) ? failed(now, 'blocked', error) : undefined,
    );
    return blocked instanceof Refusal ? denial : currentVerdict(blocked);
  }
}
