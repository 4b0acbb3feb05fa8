import { Injectable } from '@nestjs/common';
import type { Intent, Verdict } from '@playbus/contracts';
import {
  Batcher,
  type Commit,
  type Decision,
  EventLog,
  isOutage,
  type Pending,
} from '@playbus/event-store';
import {
  type Counter,
  countersOf,
  countsAs,
  type Denial,
  type Parties,
  type Ruling,
} from '@playbus/policy';
import { LRUCache } from 'lru-cache';
import { Counters, type Tally } from '../limits/counters';
import { toFiling } from '../proposals/filing';
import { PartyFinder } from '../proposals/parties';
import { Precedents } from '../proposals/precedents';
import { filingFacts } from '../proposals/proposal';
import { ACTION_STREAM, type ActionState, firstProgress, inStream, type Judgement } from './action';
import { Actions } from './actions';
import { judged, toJudgement } from './judgement';

interface Case {
  intent: Intent;
  ruling: Ruling;
  parties: Parties | Denial;
  counters: Counter[];
}

/** What the log holds that bears on a case, counts aside. */
interface Facts {
  known?: ActionState;
  gate?: Awaited<ReturnType<Precedents['gateFor']>>;
  draft: Awaited<ReturnType<Precedents['draftFor']>>;
}

/** The new verdict, or the action if its key has been judged before. */
type Heard = Verdict | ActionState;
type Waiting = Pending<Case, Heard>;

const CASES_PER_COMMIT = 100;

/**
 * Judges the actions whose verdict depends on earlier ones: their counts, drafts and gates. Those
 * of a workspace that arrive together are judged in order and share one commit, which conflicts
 * as a whole if another replica has counted meanwhile.
 */
@Injectable()
export class Hearings {
  /** By workspace. Two for the same one would only conflict, as two replicas do. */
  private readonly queues = new LRUCache<string, Batcher<Case, Heard>>({
    max: 10_000,
    memoMethod: (workspaceId): Batcher<Case, Heard> =>
      new Batcher((batch) => this.hearAll(workspaceId, batch), {
        capacity: CASES_PER_COMMIT,
        weigh: (): number => 1,
      }),
  });

  constructor(
    private readonly log: EventLog,
    private readonly actions: Actions,
    private readonly parties: PartyFinder,
    private readonly precedents: Precedents,
    private readonly counters: Counters,
  ) {}

  async hear(intent: Intent, ruling: Ruling): Promise<Heard> {
    const parties = await this.parties.of(intent);
    const kind = countsAs(intent, ruling);
    const counters = kind && 'owner' in parties ? countersOf({ ...intent, ...parties, kind }) : [];
    return this.queues.memo(intent.workspaceId).add({ intent, ruling, parties, counters });
  }

  private async hearAll(workspaceId: string, batch: Waiting[]): Promise<void> {
    while (batch.length > 0) {
      const waiting = batch;
      try {
        const cases = waiting.map(({ item }) => item);
        const heard = await this.log.executeTogether((time) =>
          this.decide(workspaceId, cases, time),
        );
        heard.forEach((one, index) => one && waiting[index]?.resolve(one));
        batch = waiting.filter((_, index) => !heard[index]);
      } catch (error) {
        if (waiting.length === 1 || isOutage(error)) throw error;
        // One faulty action must not fail the others.
        for (const one of waiting) await this.hearAll(workspaceId, [one]).catch(one.reject);
        return;
      }
    }
  }

  /** A case with the key, the gate or the drafted record of an earlier one is left for a next round. */
  private async decide(
    workspaceId: string,
    cases: Case[],
    time: string,
  ): Promise<{ commits: Commit[]; result: (Heard | undefined)[] }> {
    const wanted = cases.flatMap(({ counters }) => counters);
    const [tally, found] = await Promise.all([
      this.counters.tally(workspaceId, wanted, time),
      Promise.all(cases.map((one) => this.factsOf(one))),
    ]);
    const commits: Commit[] = [];
    const written = new Set<string>();
    const result = cases.map((one, index): Heard | undefined => {
      const { actor, cause, key } = one.intent;
      const facts = found[index] as Facts;
      if (facts.known) return facts.known;
      const reliedOn = [
        facts.gate?.use ?? [],
        'pendingId' in facts.draft ? [] : facts.draft,
      ].flat();
      const streams = [ACTION_STREAM + key, ...reliedOn.map(({ stream }) => stream)];
      if (streams.some((stream) => written.has(stream))) return undefined;
      const { events, result: verdict } = conclude(one, facts, tally, time);
      for (const { stream } of events) written.add(stream);
      commits.push({ workspaceId, actor, cause, events });
      return verdict;
    });
    return { commits, result };
  }

  private async factsOf({ intent, ruling }: Case): Promise<Facts> {
    const proposed = ruling.decision === 'propose';
    const [known, gate, draft] = await Promise.all([
      this.actions.find(intent.workspaceId, intent.key),
      proposed ? this.precedents.gateFor(intent) : undefined,
      proposed ? this.precedents.draftFor(intent) : [],
    ]);
    return { known, gate, draft: gate ? [] : draft };
  }
}

function conclude(
  { intent, ruling: first, parties, counters }: Case,
  { gate, draft }: Facts,
  tally: Tally,
  time: string,
): Decision<Verdict> {
  const { workspaceId, actor, cause, key: id } = intent;
  if ('decision' in parties) return judged(intent, toJudgement(intent, first, parties));
  const saying = (verdict: Verdict): Judgement => ({
    ...toJudgement(intent, first, verdict),
    ownerId: parties.owner.id,
  });
  if ('pendingId' in draft) {
    const proposalId = draft.pendingId;
    return judged(intent, saying({ decision: 'propose', proposalId, duplicate: true }));
  }
  const counts = tally.count(counters);
  if ('decision' in counts) return judged(intent, saying(counts));
  if (gate || first.decision !== 'propose') {
    const covered = gate && { gate: { id: gate.id, by: gate.by } };
    const judgement = { ...saying({ decision: 'allow' }), ...covered };
    return judged(intent, judgement, gate ? [...counts, gate.use] : counts);
  }
  const filing = toFiling(intent, first, parties, time);
  const judgement = { ...saying({ decision: 'propose', proposalId: id }), filing };
  const origin = { workspaceId, actor, cause, id, createdAt: time, version: 1 };
  const facts = filingFacts({ ...judgement, ...origin, progress: firstProgress(judgement) });
  return judged(intent, judgement, [...inStream(id, 1, facts), ...draft, ...counts]);
}
