import type {
  CheckResult,
  DryRun,
  DryRunWish,
  JsonObject,
  LaunchAnswer,
  PlaybookLaunch,
  SourceFile,
} from '@playbus/contracts';
import { route, type Transport } from '../transport';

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

  /** A real run of the saved version, marked as a test. */
  testPlaybook(
    reference: string,
    launch?: Pick<PlaybookLaunch, 'params' | 'subjectId' | 'selectedIds' | 'force'>,
  ): Promise<LaunchAnswer> {
    return this.api.post(route`/playbooks/${reference}/run`, { ...launch, test: true });
  }

  testAutomation(
    reference: string,
    payload?: JsonObject,
  ): Promise<{ status: 'triggered'; runId: string }> {
    return this.api.post(route`/automations/${reference}/trigger`, { payload, test: true });
  }
}
