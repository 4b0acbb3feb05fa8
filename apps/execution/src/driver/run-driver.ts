import { setTimeout as sleep } from 'node:timers/promises';
import { Injectable, Logger, type OnModuleDestroy } from '@nestjs/common';
import { askModel, isFinished } from '@playbus/contracts';
import { type Appended, EventLog } from '@playbus/event-store';
import type { Effect, Outcome, RunInput } from '@playbus/flow';
import { LRUCache } from 'lru-cache';
import { Goals, opensGoal } from '../agents/goals';
import { ModelTurns } from '../agents/model-turns';
import { EffectPerformer } from '../effects/effect-performer';
import { Patience } from '../effects/patience';
import { type RunRef, withAgent } from '../runs/run-record';
import { lineOf } from './line';
import type { Advance } from './machine';
import { Places } from './places';
import { type LoadedRun, RunLoader } from './run-loader';
import { Seat, type SeatContext } from './seat';

const SHUTDOWN_PATIENCE_MS = 3000;

/** Keeps the runs that are at work in this process moving. */
@Injectable()
export class RunDriver implements OnModuleDestroy {
  private readonly logger = new Logger(RunDriver.name);
  private readonly seats = new Map<string, Seat>();
  /** Long runs that wait, so that a loop with a wait in it is not rebuilt for every item. */
  private readonly resting = new LRUCache<string, LoadedRun>({ max: 100 });
  private readonly context: SeatContext;

  constructor(
    log: EventLog,
    loader: RunLoader,
    private readonly performer: EffectPerformer,
    private readonly patience: Patience,
    private readonly turns: ModelTurns,
    private readonly goals: Goals,
    private readonly places: Places,
  ) {
    this.context = {
      log,
      loader,
      places,
      perform: (seat, run, effect): void => void this.perform(seat, run, effect),
    };
  }

  /** Commits a run's start or retry. A conflict means that it has happened already. */
  open(run: LoadedRun, advance: Advance, actionKey?: string): Promise<Appended> {
    return this.using(run, (seat) =>
      opensGoal(run.header)
        ? this.goals.assign(run).then((assigned) => seat.open(...assigned, actionKey))
        : seat.open(run, advance, actionKey),
    );
  }

  /** Resolves, once committed, with whether the input changed anything. */
  send(run: RunRef, input: RunInput, agentId?: string): Promise<boolean> {
    return this.using(run, (seat) => seat.send({ input, agentId }));
  }

  /** Like `send`, for an action: a repeat changes nothing, but is answered as the first was. */
  async command(run: RunRef, input: RunInput, actionKey: string): Promise<boolean> {
    const done = async (): Promise<boolean> =>
      Boolean(await this.context.log.madeBy(run.workspaceId, actionKey));
    return (
      (await done()) || (await this.using(run, (seat) => seat.send({ input, actionKey }))) || done()
    );
  }

  /** The runs whose leases this process must renew. */
  performingRuns(): string[] {
    return [...this.seats.values()]
      .filter(({ performing }) => performing > 0)
      .map(({ ref }) => ref.id);
  }

  /** What is still at work after a short while is taken up elsewhere when its lease ends. */
  async onModuleDestroy(): Promise<void> {
    const deadline = Date.now() + SHUTDOWN_PATIENCE_MS;
    while (this.seats.size > 0 && Date.now() < deadline) await sleep(20);
    this.patience.ended = true;
  }

  private async using<Result>(ref: RunRef, work: (seat: Seat) => Promise<Result>): Promise<Result> {
    const { workspaceId, id } = ref;
    const name = workspaceId + id;
    let seat = this.seats.get(name);
    if (!seat) {
      seat = new Seat({ workspaceId, id }, this.context, this.resting.get(name));
      this.resting.delete(name);
      this.seats.set(name, seat);
    }
    seat.users++;
    try {
      return await work(seat);
    } finally {
      if (--seat.users === 0) this.vacate(name, seat);
    }
  }

  private vacate(name: string, { run }: Seat): void {
    this.seats.delete(name);
    if (run && run.version > 10 && !isFinished(run.machine.progress().status))
      this.resting.set(name, run);
  }

  /** What an agent chose to do is that agent's action, unless the run is another's doing already. */
  private outcomeOf(run: LoadedRun, effect: Effect): Promise<Outcome> {
    if (effect.verb === askModel) return this.turns.take(effect);
    if (!effect.agent || run.header.actor.agentId) return this.performer.perform(run, effect);
    const header = withAgent(run.header, `agent:${effect.agent}`);
    return this.performer.perform({ ...run, header }, effect);
  }

  private async perform(seat: Seat, run: LoadedRun, effect: Effect): Promise<void> {
    seat.performing++;
    const line = lineOf(run, effect);
    const leave = this.places.take(line);
    try {
      await this.using(run, async () => {
        const outcome = await this.places.timed(line, this.outcomeOf(run, effect));
        const input: RunInput = {
          type: 'outcome',
          step: effect.step,
          attempt: effect.attempt,
          outcome,
        };
        const taken = await this.patience.despiteOutages(() => seat.send({ input }));
        if (!taken && outcome.status === 'proposed') await this.performer.withdrawLate(run);
      });
    } catch (error) {
      // The lease runs out, and the attempt is made again until the step's attempts are used up.
      if (!this.patience.ended) this.logger.error(error, `run ${run.id}, step ${effect.nodeId}`);
    } finally {
      seat.performing--;
      leave();
    }
  }
}
