import type { Transport } from '../transport';

export class RebuildRoutes {
  constructor(private readonly api: Transport) {}
}
