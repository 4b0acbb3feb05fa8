import type { NewReplay, Page, Replay } from '@playbus/contracts';
import type { Paging } from '../paging';
import { route, type Transport } from '../transport';

export class ReplaysRoutes {
  constructor(private readonly api: Transport) {}

  start(replay: NewReplay): Promise<Replay> {
    return this.api.post('/replays', replay);
  }

  get(id: string): Promise<Replay> {
    return this.api.request('GET', route`/replays/${id}`);
  }

  list(paging?: Paging): Promise<Page<Replay>> {
    return this.api.page('/replays', 'replays', paging);
  }

  cancel(id: string): Promise<Replay> {
    return this.api.post(route`/replays/${id}/cancel`);
  }
}
