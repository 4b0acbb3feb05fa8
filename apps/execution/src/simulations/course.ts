import { listPolicyRules, listUsers, type Simulation } from '@playbus/contracts';
import type { SimulationFigures } from '@playbus/contracts';
import { Chains } from './engine/chains';
import { everyPage } from './engine/every-page';
import { type Setting, userFinder } from './engine/setting';
import { Simulator } from './engine/simulator';
import type { Plan } from './plan';
import { Differences, type Side } from './report/differences';
import { Lists } from './report/lists';
import { type Listener, Tally } from './report/tally';
import { Agenda } from './time/agenda';
import { Feed } from './time/feed';
import type { Pace } from './time/pace';
import type { PastEvents } from './time/past-events';

/** The events by which live runs change records. */
const WRITES = ['entity.*.completed', 'entity_facet.*.completed', 'relation.*.completed'];

export type Report = SimulationFigures & Pick<Simulation, 'comparison' | 'problems'>;

/** One pass through the period: events and timers in the order of time, for one version or two. */
export class Course {
  readonly lists = new Lists();
  /** How many past events it has met. */
  events = 0;
  private readonly agenda: Agenda;
  private readonly feed: Feed;
  private readonly end: number;
  private readonly differences?: Differences;
  private readonly chains: Chains[] = [];
  private readonly simulators: Simulator[] = [];

  constructor(
    private readonly plan: Plan,
    private readonly past: PastEvents,
    private readonly pace: Pace,
  ) {
    this.end = Date.parse(plan.until);
    this.agenda = new Agenda(Date.parse(plan.since), this.end);
    this.feed = new Feed(past, this.agenda, this.end);
    if (plan.baseline)
      this.differences = new Differences((change) => this.lists.add('change', () => change));
  }

  get progress(): number {
    const start = Date.parse(this.plan.since);
    return (this.agenda.now - start) / (this.end - start);
  }

  async run(service: Pick<Setting, 'bus' | 'workspaceId' | 'limits'>): Promise<void> {
    const { agenda, feed, pace, differences } = this;
    await this.begin(service);
    let settledAt = agenda.now;
    for (;;) {
      if (pace.isDue) await pace.pause();
      if (feed.isDry) {
        await feed.fill();
        continue;
      }
      const event = feed.peek();
      const time = event ? Date.parse(event.time) : this.end;
      const job = agenda.next(time);
      if (!job && !event) break;
      // Two versions tick one after the other, so a root is whole only once its instant has passed.
      if (differences && (!job || agenda.now > settledAt)) {
        settledAt = agenda.now;
        differences.settle((rootId) => this.chains.some((chains) => chains.has(rootId)));
      }
      if (job) {
        await job();
      } else if (event) {
        feed.take();
        agenda.moveTo(time, event.time);
        if (!event.superseded) this.events++;
        for (const simulator of this.simulators) simulator.meet(event);
      }
    }
    differences?.settleAll();
  }

  /** So far. */
  report(): Report {
    const { plan, differences } = this;
    const [simulator, baseline] = this.simulators;
    const figures = simulator?.figures() ?? emptyFigures(plan);
    const comparison =
      plan.baseline && baseline && differences
        ? { with: plan.baseline.definition, before: baseline.figures(), ...differences.counts }
        : null;
    const assumed = simulator?.tally.assumptions() ?? [];
    return {
      ...figures,
      comparison,
      problems: [...plan.problems, ...assumed, ...this.lists.problems()],
    };
  }

  private async begin(service: Pick<Setting, 'bus' | 'workspaceId' | 'limits'>): Promise<void> {
    const { plan, agenda, feed, pace, differences } = this;
    const { bus, workspaceId, limits } = service;
    const [users, rules, hasLiveRuns] = await Promise.all([
      everyPage((page) => bus.expect(listUsers, { workspaceId, ...page })),
      everyPage((page) => bus.expect(listPolicyRules, { workspaceId, ...page })),
      this.past.hasLiveRuns(),
    ]);
    if (hasLiveRuns) for (const pattern of WRITES) feed.want(pattern);
    const { since, until, mocks } = plan;
    const findUser = userFinder(users);
    const setting = { ...service, since, until, agenda, feed, pace, rules, findUser, mocks };
    const sides = [['after', plan.variant] as const, ['before', plan.baseline] as const];
    for (const [side, variant] of sides) {
      if (!variant) continue;
      const chains = new Chains(limits.chainRuns, (rootId) => differences?.end(rootId));
      const simulator = new Simulator(
        setting,
        chains,
        new Tally(plan, agenda, this.listener(side)),
      );
      await simulator.begin(variant, plan.userIds);
      this.chains.push(chains);
      this.simulators.push(simulator);
    }
  }

  private listener(side: Side): Listener {
    const { lists, differences } = this;
    return (outcome, describe, rootId) => {
      if (!differences) return lists.add(outcome, describe);
      const action = describe();
      differences.add(side, rootId, action);
      if (side === 'after') lists.add(outcome, () => action);
    };
  }
}

export function emptyFigures(plan: Plan): SimulationFigures {
  return new Tally(plan, { now: 0, time: '' }, () => undefined).figures([], 0);
}
