import {
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { Bus, Loop } from '@playbus/bus';
import { MINUTE_MS } from '@playbus/contracts';
import { isOutage, KeyedConnection, Turns } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { Course } from './course';
import { type Claim, LEASE_MS, SimulationStore } from './simulation-store';
import { Stop } from './stop';
import { Pace } from './time/pace';
import { PastEvents } from './time/past-events';

/** Each takes its slice of every turn of the event loop, which live runs then wait for. */
const AT_ONCE = 2;
const MAX_ATTEMPTS = 3;
const SAVE_EVERY_MS = 250;

/** It was cancelled, another replica has it now, or this one is stopping. */
class Abandoned extends Error {}

/** Takes up the simulations that nobody runs. One whose replica has died starts over. */
@Injectable()
export class SimulationRunner implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger('simulations');
  private readonly running = new Map<Claim, Promise<void>>();
  private readonly turns = new Turns();
  private loops: Loop[] = [];
  private stopping = false;

  constructor(
    private readonly store: SimulationStore,
    private readonly database: DataSource,
    private readonly connection: KeyedConnection,
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  onApplicationBootstrap(): void {
    this.loops = [
      new Loop('take up simulations', 1000, () => this.takeUp()),
      new Loop('renew simulations', LEASE_MS / 4, async () => {
        for (const claim of this.running.keys()) await this.store.renew(claim);
      }),
      new Loop('prune simulations', MINUTE_MS, () => this.store.prune()),
    ];
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping = true;
    await Promise.all(this.loops.map((loop) => loop.stop()));
    await Promise.all(this.running.values());
  }

  /** Does not wait for the loop's next turn. */
  hurry(): void {
    this.takeUp().catch((error: unknown) => this.logger.warn(String(error)));
  }

  private takeUp(): Promise<void> {
    return this.turns.take('claims', async () => {
      while (!this.stopping && this.running.size < AT_ONCE) {
        const claim = await this.store.claim();
        if (!claim) return;
        const ended = this.attempt(claim)
          // Its lease runs out, and it starts over.
          .catch((error: unknown) => this.logger.warn(String(error)))
          .finally(() => {
            this.running.delete(claim);
            this.hurry();
          });
        this.running.set(claim, ended);
      }
    });
  }

  private async attempt(claim: Claim): Promise<void> {
    const { store, bus, database, connection } = this;
    const { workspaceId, plan } = claim;
    let savedAt = performance.now();
    const pace = new Pace(async () => {
      if (this.stopping) throw new Abandoned();
      if (course.lists.hasBatch) await store.append(claim, course.lists.take());
      if (performance.now() - savedAt < SAVE_EVERY_MS) return;
      if (!(await store.save(claim, course, 'running'))) throw new Abandoned();
      savedAt = performance.now();
    });
    const period = { workspaceId, since: plan.since, definitionId: plan.variant.target.id };
    const course: Course = new Course(plan, new PastEvents(database, connection, period), pace);
    try {
      if (claim.attempt > MAX_ATTEMPTS)
        throw new Stop(`It was interrupted ${MAX_ATTEMPTS} times. Start it again.`);
      await course.run({ bus, workspaceId, limits: this.settings.limits });
      await store.save(claim, course, 'completed');
    } catch (error) {
      if (isOutage(error)) throw error;
      if (error instanceof Abandoned) return void (await store.renew(claim, 0));
      if (!(error instanceof Stop)) this.logger.error(error);
      const message = error instanceof Stop ? error.message : 'It met an internal error.';
      await store.save(claim, course, 'failed', message);
    }
  }
}
