import type { Transport } from '../transport';

export class CapabilitiesRoutes {
  constructor(private readonly api: Transport) {}
}
