import type {
  AgentWork,
  Page,
  ReportedWork,
  WorkFilter,
  WorkReport,
  WorkTake,
} from '@playbus/contracts';
import { route, type Transport } from '../transport';

/** Agent steps and goals that wait for an outside agent or a person. */
export class WorkRoutes {
  constructor(private readonly api: Transport) {}

  list(query?: WorkFilter & { limit?: number; cursor?: string }): Promise<Page<AgentWork>> {
    return this.api.page('/agent-work', 'work', query);
  }

  get(id: string): Promise<AgentWork> {
    return this.api.request('GET', route`/agent-work/${id}`);
  }

  take(id: string, terms?: WorkTake): Promise<AgentWork> {
    return this.api.post(route`/agent-work/${id}/take`, terms);
  }

  report(id: string, report: WorkReport): Promise<ReportedWork> {
    return this.api.post(route`/agent-work/${id}/report`, report);
  }
}
