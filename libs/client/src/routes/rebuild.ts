import type { Rebuild, ServiceName } from '@playbus/contracts';
import { route, type Transport } from '../transport';

export class RebuildRoutes {
  constructor(private readonly api: Transport) {}

  start(service: ServiceName, { dryRun }: { dryRun?: boolean } = {}): Promise<Rebuild> {
    return this.api.post('/rebuilds', { service, dryRun });
  }

  get(service: ServiceName): Promise<Rebuild> {
    return this.api.request('GET', route`/rebuilds/${service}`);
  }
}
