import type { Transport } from '../transport';

export class SimulationsRoutes {
  constructor(private readonly api: Transport) {}
}
