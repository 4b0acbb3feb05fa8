import type {
  Page,
  SimulatedAction,
  SimulatedChange,
  SimulatedDraft,
  SimulatedOutcome,
  Simulation,
  SimulationSummary,
  SimulationWish,
} from '@playbus/contracts';
import type { Paging } from '../paging';
import { route, type Transport } from '../transport';

const POLL_MS = { first: 25, longest: 500 };

export class SimulationsRoutes {
  constructor(private readonly api: Transport) {}

  start(wish: SimulationWish): Promise<SimulationSummary> {
    return this.api.post('/simulations', wish);
  }

  get(id: string): Promise<Simulation> {
    return this.api.request('GET', route`/simulations/${id}`);
  }

  /** Resolves once it is no longer running. */
  async finished(id: string, onProgress?: (simulation: Simulation) => void): Promise<Simulation> {
    for (let pause = POLL_MS.first; ; pause = Math.min(2 * pause, POLL_MS.longest)) {
      const simulation = await this.get(id);
      if (simulation.status !== 'running') return simulation;
      onProgress?.(simulation);
      await new Promise((resolve) => setTimeout(resolve, pause));
    }
  }

  cancel(id: string): Promise<Simulation> {
    return this.api.post(route`/simulations/${id}/cancel`);
  }

  list(query?: Paging): Promise<Page<SimulationSummary>> {
    return this.api.page('/simulations', 'simulations', query);
  }

  /** Oldest first, as are the next two. */
  drafts(id: string, query?: Paging): Promise<Page<SimulatedDraft>> {
    return this.api.page(route`/simulations/${id}/drafts`, 'drafts', query);
  }

  actions(
    id: string,
    query?: Paging & { outcome?: SimulatedOutcome },
  ): Promise<Page<SimulatedAction>> {
    return this.api.page(route`/simulations/${id}/actions`, 'actions', query);
  }

  changes(id: string, query?: Paging): Promise<Page<SimulatedChange>> {
    return this.api.page(route`/simulations/${id}/changes`, 'changes', query);
  }
}
