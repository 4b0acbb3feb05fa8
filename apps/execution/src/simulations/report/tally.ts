import type {
  Intent,
  Problem,
  RunStatus,
  SimulatedAction,
  SimulatedDay,
  SimulatedOutcome,
  SimulationFigures,
  User,
  Workload,
} from '@playbus/contracts';
import { DateTime } from 'luxon';
import type { Plan } from '../plan';
import type { Agenda } from '../time/agenda';
import { type Act, outcomeOf, toSimulatedAction } from './act';
import { bursts, busyApprovers, Recipients } from './hot-spots';

const MAX_ERRORS = 20;
const MAX_ERROR_LENGTH = 500;

const ASSUMPTIONS = {
  unanswered: 'Nobody answers a question in a simulation, so a run that asks waits, or times out.',
  goal: 'A playbook that has only a goal is counted as started. Nobody works the goal.',
  held: 'A send that is held for its undo window is counted when the window ends. Nobody stops it.',
};

const CALL_OUTCOMES = { draft: 'drafted', approval: 'drafted', blocked: 'blocked' } as const;

/** Gets each action. It calls `describe` only for one that it keeps. */
export type Listener = (
  outcome: SimulatedOutcome,
  describe: () => SimulatedAction,
  rootId: string,
) => void;

function add<Key>(counts: Map<Key, number>, key: Key, amount = 1): void {
  counts.set(key, (counts.get(key) ?? 0) + amount);
}

function mostFirst<Item extends { count: number }>(items: Iterable<Item>): Item[] {
  return [...items].sort((left, right) => right.count - left.count);
}

/** The figures of one version. Its size follows the days, the users and the steps, not the events. */
export class Tally {
  private readonly days: { endsAt: number; figures: SimulatedDay }[] = [];
  private dayIndex = 0;
  private readonly statuses = new Map<RunStatus, number>();
  private readonly verbs = new Map<string, number>();
  private readonly errors = new Map<string, number>();
  private readonly guardrails = new Map<string, SimulationFigures['guardrails'][number]>();
  private readonly mocks = new Map<string, SimulationFigures['mocks'][number]>();
  private readonly approvers = new Map<User, Map<string, number>>();
  private readonly recipients = new Recipients();
  private readonly restsOnMocks = { fires: 0, drafts: 0, actions: 0, blocked: 0 };
  private readonly assumed = new Set<keyof typeof ASSUMPTIONS>();

  constructor(
    private readonly plan: Pick<Plan, 'since' | 'until' | 'timezone' | 'days'>,
    private readonly agenda: Pick<Agenda, 'now' | 'time'>,
    private readonly listener: Listener,
  ) {
    const first = DateTime.fromISO(plan.since, { zone: plan.timezone }).startOf('day');
    for (let start = first; start.toMillis() <= Date.parse(plan.until);) {
      const day = start.toISODate() as string;
      start = start.plus({ days: 1 }).startOf('day');
      const figures = { day, fires: 0, drafts: 0, approvals: 0, actions: 0, blocked: 0 };
      this.days.push({ endsAt: start.toMillis(), figures });
    }
  }

  fired(mocked: boolean): void {
    this.today().fires++;
    if (mocked) this.restsOnMocks.fires++;
  }

  ran(status: RunStatus, error?: string): void {
    add(this.statuses, status);
    if (status !== 'failed' || error === undefined) return;
    const text = error.slice(0, MAX_ERROR_LENGTH);
    add(
      this.errors,
      this.errors.has(text) || this.errors.size < MAX_ERRORS ? text : 'Other errors.',
    );
  }

  stopped(stops: 'actions' | 'runs', guardrail: string, example: string): void {
    const key = stops + guardrail;
    const entry = this.guardrails.get(key) ?? { guardrail, stops, count: 0, example };
    if (entry.count++ === 0) this.guardrails.set(key, entry);
  }

  mocked({ verb, step }: Intent): void {
    const { definitionName = '', nodeId = '' } = step ?? {};
    const key = `${definitionName} ${nodeId}`;
    const entry = this.mocks.get(key) ?? { definitionName, nodeId, verb, count: 0 };
    if (entry.count++ === 0) this.mocks.set(key, entry);
  }

  assume(what: keyof typeof ASSUMPTIONS): void {
    this.assumed.add(what);
  }

  record(act: Act): void {
    const { intent, judgement } = act;
    const outcome = outcomeOf(act);
    const today = this.today();
    if (outcome !== 'performed') act.call.outcome = CALL_OUTCOMES[outcome];
    if (judgement.decision === 'deny')
      this.stopped('actions', judgement.guardrail, judgement.reason);
    if (judgement.decision === 'ask') this.asks(judgement.owner as User, today);
    const figure = outcome === 'draft' ? 'drafts' : outcome === 'blocked' ? outcome : 'actions';
    // A gate does nothing itself.
    if (intent.risk !== 'gate' || figure === 'blocked') {
      today[figure]++;
      if (act.mocked) this.restsOnMocks[figure]++;
      if (figure === 'actions') add(this.verbs, intent.verb);
    }
    const { notified } = judgement;
    const recipients = notified ? [notified.handle] : judgement.recipients;
    for (const one of recipients)
      this.recipients.count(today.day, one, intent.verb, outcome === 'blocked');
    const describe = (): SimulatedAction => toSimulatedAction(act, this.agenda.time, recipients);
    this.listener(outcome, describe, intent.cause?.rootId ?? '');
  }

  /** `open` are the statuses of the runs that have not ended, and `held` the fires still in line. */
  figures(open: RunStatus[], held: number): SimulationFigures {
    const runs = new Map(this.statuses);
    for (const status of open) add(runs, status);
    if (held > 0) add(runs, 'waiting', held);
    const workload = this.workload();
    const total = (figure: Exclude<keyof SimulatedDay, 'day'>): number =>
      workload.perDay.reduce((sum, day) => sum + day[figure], 0);
    return {
      fires: total('fires'),
      runs: Object.fromEntries(runs),
      draftCount: total('drafts'),
      actionCount: total('actions'),
      actions: mostFirst([...this.verbs].map(([verb, count]) => ({ verb, count }))),
      blocked: total('blocked'),
      guardrails: mostFirst(this.guardrails.values()),
      failures: mostFirst([...this.errors].map(([error, count]) => ({ error, count }))),
      workload,
      hotSpots: [
        ...this.recipients.hotSpots(),
        ...busyApprovers(workload),
        ...bursts(workload.perDay),
      ],
      mocks: mostFirst(this.mocks.values()),
      restsOnMocks: this.restsOnMocks,
    };
  }

  assumptions(): Problem[] {
    return [...this.assumed].map((what) => ({
      severity: 'warning',
      code: `assumed_${what}`,
      message: ASSUMPTIONS[what],
    }));
  }

  private asks(owner: User, today: SimulatedDay): void {
    today.approvals++;
    const days = this.approvers.get(owner) ?? new Map<string, number>();
    add(days, today.day);
    this.approvers.set(owner, days);
  }

  private workload(): Workload {
    const average = (amount: number): number => Math.round((100 * amount) / this.plan.days) / 100;
    const perUser = [...this.approvers].map(([{ id: userId, handle }, days]) => {
      const perDay = [...days].map(([day, approvals]) => ({ day, approvals }));
      const approvals = perDay.reduce((sum, day) => sum + day.approvals, 0);
      return { userId, handle, approvals, averagePerDay: average(approvals), perDay };
    });
    const total = perUser.reduce((sum, { approvals }) => sum + approvals, 0);
    return {
      total,
      averagePerDay: average(total),
      perDay: this.days.map(({ figures }) => figures),
      perUser: perUser.sort((left, right) => right.approvals - left.approvals),
    };
  }

  private today(): SimulatedDay {
    for (;;) {
      const { endsAt, figures } = this.days[this.dayIndex] as Tally['days'][number];
      if (this.agenda.now < endsAt) return figures;
      this.dayIndex++;
    }
  }
}
