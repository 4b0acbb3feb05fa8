import type { Transport } from '../transport';

export class TrialsRoutes {
  constructor(private readonly api: Transport) {}
}
