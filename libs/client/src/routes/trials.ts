import type { CheckResult, DryRun, DryRunWish, SourceFile } from '@playbus/contracts';
import type { Transport } from '../transport';

/** A test run is a real one: launch it with `test: true`. */
export class TrialsRoutes {
  constructor(private readonly api: Transport) {}

  check(
    wish: { source: string; fileName?: string } | { files: SourceFile[] },
  ): Promise<CheckResult> {
    return this.api.post('/check', wish);
  }

  dryRun(wish: DryRunWish): Promise<DryRun> {
    return this.api.post('/dry-runs', wish);
  }
}
