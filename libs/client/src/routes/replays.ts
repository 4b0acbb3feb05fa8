import type { Transport } from '../transport';

export class ReplaysRoutes {
  constructor(private readonly api: Transport) {}
}
