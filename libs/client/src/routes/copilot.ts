import type { Transport } from '../transport';

export class CopilotRoutes {
  constructor(private readonly api: Transport) {}
}
