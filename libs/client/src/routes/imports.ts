import type { Transport } from '../transport';

export class ImportsRoutes {
  constructor(private readonly api: Transport) {}
}
