import { Body, Controller, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type Applied,
  applyFiles,
  DEFAULT_LIMITS,
  type ExportedFile,
  exportFiles,
  type FileProblem,
  hasErrors,
  invalid,
  previewFiles,
  type SourceFile,
} from '@playbus/contracts';
import {
  describeLanguage,
  type Language,
  plainCredentials,
  readDefinitionFile,
} from '@playbus/flow';
import { type Listing, listing, PageQuery } from '../edge/dto';
import { Refused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { ApplyDto, FilesDto, readFiles } from './files.dto';

const NAME_NOT_NEEDED = 'untitled';

/** Governance logs the files that it is asked about, so one that holds a credential stops here. */
function refuseCredentials(files: SourceFile[]): void {
  const problems = files
    .filter(({ source }) => source.includes('auth_config'))
    .flatMap((file) => {
      const { entries, problems: unreadable } = readDefinitionFile(file, DEFAULT_LIMITS);
      const plain = entries.flatMap(({ fields, locate }) => plainCredentials(fields).map(locate));
      return [...unreadable, ...plain];
    });
  if (hasErrors(problems)) throw new Refused(invalid('invalid_definition', problems));
}

@Controller()
@ApiTags('Files')
export class FilesController {
  constructor(private readonly services: Services) {}

  @Route('POST', 'apply', 'Create or update the definitions in YAML or JSON files', {
    role: 'developer',
  })
  apply(@Who() caller: Caller, @Body() body: ApplyDto): Promise<Applied> {
    const files = readFiles(body);
    if (body.dryRun) return this.preview(caller, files);
    refuseCredentials(files);
    const precheck = async (): Promise<unknown> => {
      const { problems } = await this.preview(caller, files);
      return hasErrors(problems) ? invalid('invalid_definition', problems) : undefined;
    };
    return this.services.perform(caller, applyFiles, { files }, { files }, { precheck });
  }

  @Route('POST', 'validate', 'List every problem in YAML or JSON files', {
    scopes: ['hub-protocol.read', 'hub-protocol.write'],
  })
  async validate(
    @Who() caller: Caller,
    @Body() body: FilesDto,
  ): Promise<{ problems: FileProblem[] }> {
    const given = readFiles(body);
    const files = given.map(({ name = NAME_NOT_NEEDED, source }) => ({ name, source }));
    const { problems } = await this.preview(caller, files);
    const named = given.some(({ name }) => name !== undefined);
    return { problems: named ? problems : problems.map((it) => ({ ...it, file: undefined })) };
  }

  @Route('GET', 'export', 'Every definition that is not archived, as a file')
  async export(
    @Who() { workspaceId }: Caller,
    @Query() query: PageQuery,
  ): Promise<Listing<'files', ExportedFile>> {
    return listing('files', await this.services.ask(exportFiles, { workspaceId, ...query.page }));
  }

  @Route('GET', 'automations/schema', 'Every trigger and step, with its JSON Schema')
  schema(): Language {
    return describeLanguage();
  }

  private preview({ workspaceId, actor }: Caller, files: SourceFile[]): Promise<Applied> {
    const byAgent = actor.agentId !== undefined;
    return this.services.ask(previewFiles, { workspaceId, files, byAgent });
  }
}
