import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  cancelSimulation,
  findUser,
  listSimulatedActions,
  listSimulatedChanges,
  listSimulations,
  notFound,
  type Page,
  type PageRequest,
  readSimulation,
  Refusal,
  SIMULATED_OUTCOMES,
  type SimulatedAction,
  type SimulatedChange,
  type SimulatedOutcome,
  type Simulation,
  type SimulationSummary,
  type SimulationWish,
  startSimulation,
  type User,
  type Viewer,
} from '@playbus/contracts';
import { isUuid, readPage } from '@playbus/event-store';
import { DataSource, type SelectQueryBuilder } from 'typeorm';
import { Planner } from './planner';
import { SimulationRunner } from './simulation-runner';
import { SimulationStore } from './simulation-store';
import { SimulationRow, toSummary } from './simulation.table';

const MAX_RUNNING = 20;
const FIRST_DRAFTS = 500;

type OfSimulation = Viewer & { id: string };

/** A simulation may hold what is personal to its maker, so only they and admins see it. */
@Controller()
export class SimulationsController {
  constructor(
    private readonly planner: Planner,
    private readonly store: SimulationStore,
    private readonly runner: SimulationRunner,
    private readonly database: DataSource,
    private readonly bus: Bus,
  ) {}

  @Answers(startSimulation)
  async start({
    key: id,
    wish,
    ...viewer
  }: Viewer & { key: string; wish: SimulationWish }): Promise<SimulationSummary | Refusal> {
    const { workspaceId } = viewer;
    const repeated = await this.find({ ...viewer, id });
    if (!(repeated instanceof Refusal)) return toSummary(repeated);
    const user = await this.userOf(viewer);
    const plan = await this.planner.plan(viewer, user, wish);
    if (plan instanceof Refusal) return plan;
    const where = { workspaceId, status: 'running' } as const;
    if ((await this.database.manager.countBy(SimulationRow, where)) >= MAX_RUNNING) {
      const message = `The workspace has ${MAX_RUNNING} simulations running. Wait for one, or cancel it.`;
      return new Refusal('conflict', 'too_many_simulations', message);
    }
    await this.store.add(id, workspaceId, user.id, plan);
    const row = await this.find({ ...viewer, id });
    this.runner.hurry();
    return row instanceof Refusal ? row : toSummary(row);
  }

  @Answers(readSimulation)
  async read(request: OfSimulation): Promise<Simulation | Refusal> {
    const row = await this.find(request);
    if (row instanceof Refusal) return row;
    const page = await this.store.page<SimulatedAction>(row.id, ['draft'], { limit: FIRST_DRAFTS });
    if (page instanceof Refusal) return page;
    return { ...toSummary(row), ...row.report, drafts: page.items, nextCursor: page.nextCursor };
  }

  /** Whichever replica runs it finds out at its next save. */
  @Answers(cancelSimulation)
  async cancel(request: OfSimulation): Promise<Simulation | Refusal> {
    const before = await this.find(request);
    if (before instanceof Refusal) return before;
    await this.database.manager.update(
      SimulationRow,
      { id: before.id, status: 'running' },
      { status: 'cancelled', finishedAt: new Date() },
    );
    const row = await this.find(request);
    if (row instanceof Refusal) return row;
    if (row.status !== 'cancelled')
      return new Refusal('conflict', 'simulation_has_ended', `The simulation has ${row.status}.`);
    // A key that may only write is shown no draft.
    return { ...toSummary(row), ...row.report, drafts: [], nextCursor: null };
  }

  @Answers(listSimulations)
  async list(request: Viewer & PageRequest): Promise<Page<SimulationSummary> | Refusal> {
    return readPage(await this.visible(request), request, toSummary);
  }

  @Answers(listSimulatedActions)
  async actions(
    request: OfSimulation & PageRequest & { outcome?: SimulatedOutcome },
  ): Promise<Page<SimulatedAction> | Refusal> {
    const row = await this.find(request);
    const lists = request.outcome ? [request.outcome] : SIMULATED_OUTCOMES;
    return row instanceof Refusal ? row : this.store.page(row.id, lists, request);
  }

  @Answers(listSimulatedChanges)
  async changes(request: OfSimulation & PageRequest): Promise<Page<SimulatedChange> | Refusal> {
    const row = await this.find(request);
    return row instanceof Refusal ? row : this.store.page(row.id, ['change'], request);
  }

  private async find({ id, ...viewer }: OfSimulation): Promise<SimulationRow | Refusal> {
    if (!isUuid(id)) return notFound('simulation', id);
    const query = (await this.visible(viewer)).andWhere({ id }).addSelect('simulation.report');
    return (await query.getOne()) ?? notFound('simulation', id);
  }

  private async visible(viewer: Viewer): Promise<SelectQueryBuilder<SimulationRow>> {
    const { id: createdBy, role, workspaceId } = await this.userOf(viewer);
    return this.database
      .createQueryBuilder(SimulationRow, 'simulation')
      .where(role === 'admin' ? { workspaceId } : { workspaceId, createdBy });
  }

  private userOf({ workspaceId, actor }: Viewer): Promise<User> {
    return this.bus.expect(findUser, { workspaceId, user: actor.userId ?? '' });
  }
}
