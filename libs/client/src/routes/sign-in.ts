import type { Transport } from '../transport';

export class SignInRoutes {
  constructor(private readonly api: Transport) {}
}
