import type { Transport } from '../transport';

export class WorkRoutes {
  constructor(private readonly api: Transport) {}
}
