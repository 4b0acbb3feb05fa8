import { Body, Controller } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type CheckResult,
  DRY_RUN_PURPOSE,
  type DryRun,
  dryRun,
  previewFiles,
  stringifyJson,
} from '@playbus/contracts';
import { Settings } from '@playbus/service';
import { Vault } from '@playbus/vault';
import { FilesDto, readFiles } from '../definitions/files.dto';
import { type Access, type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { checkInTurn } from './check-in-turn';
import { DryRunDto } from './dry-run.dto';

const CHANGES_NOTHING: Partial<Access> = { scopes: ['hub-protocol.read', 'hub-protocol.write'] };

@Controller()
@ApiTags('Trials')
export class TrialsController {
  constructor(
    private readonly services: Services,
    private readonly vault: Vault,
    private readonly settings: Settings,
  ) {}

  @Route('POST', 'check', 'Walk every path of the flows in YAML or JSON files', CHANGES_NOTHING)
  async check(@Who() { workspaceId, actor }: Caller, @Body() body: FilesDto): Promise<CheckResult> {
    const given = readFiles(body);
    const files = given.map(({ name = 'untitled', source }) => ({ name, source }));
    const byAgent = actor.agentId !== undefined;
    const validated = await this.services.ask(previewFiles, { workspaceId, files, byAgent });
    const result = await checkInTurn(workspaceId, files, this.settings.limits, validated.problems);
    if (given.some(({ name }) => name !== undefined)) return result;
    return { ...result, problems: result.problems.map((one) => ({ ...one, file: undefined })) };
  }

  @Route('POST', 'dry-runs', 'Run a definition on test data, with nothing sent or written', {
    ...CHANGES_NOTHING,
    role: 'developer',
  })
  dryRun(@Who() { workspaceId, actor }: Caller, @Body() body: DryRunDto): Promise<DryRun> {
    const wish = stringifyJson({ ...body, workspaceId: undefined });
    const sealed = this.vault.seal(workspaceId, DRY_RUN_PURPOSE, wish);
    return this.services.ask(dryRun, { workspaceId, actor, sealed });
  }
}
