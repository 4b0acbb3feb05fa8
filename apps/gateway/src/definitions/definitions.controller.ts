import { Body, Controller, Inject, Param, Query, type Type } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import {
  type ChangeArgs,
  compareVersions,
  type Comparison,
  type Definition,
  type DefinitionKind,
  type DefinitionStatus,
  getDefinition,
  getVersion,
  listDefinitions,
  listVersions,
  type VersionContent,
  type VersionSummary,
} from '@playbus/contracts';
import { bodySchema } from '@playbus/flow';
import { type Listing, listing, PageQuery, WorkspaceDto } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import {
  ChangeDto,
  CompareQuery,
  DefinitionQuery,
  readChange,
  readContent,
  SOURCE_PROPERTY,
  toVersion,
  VersionParams,
} from './definition.dto';
import { optInController } from './opt-in.controller';
import { withRunTotals } from './run-totals';
import { save } from './save';

const SAVES = { role: 'developer' } as const;

/** The routes of one kind of definition, under its plural. `:id` is an id, a slug or a name. */
function definitionsController(kind: DefinitionKind, plural: string, createPath = ''): Type {
  const fieldsOnly = bodySchema(kind) as { properties: object };
  const properties = { ...fieldsOnly.properties, source: SOURCE_PROPERTY };
  const schema = { ...fieldsOnly, properties, required: [] };

  @Controller(plural)
  @ApiTags(plural.replace(/^./, (initial) => initial.toUpperCase()))
  class DefinitionsController {
    constructor(@Inject(Services) private readonly services: Services) {}

    @Route('POST', createPath, 'Create one', SAVES)
    @ApiBody({ schema })
    create(@Who() caller: Caller, @Body() body: unknown): Promise<Definition> {
      const { change, fields } = readChange(kind, body);
      const args = { ...readContent(fields), reasoning: change.reasoning };
      return save(this.services, caller, kind, args);
    }

    @Route('GET', '', 'List them, newest first')
    async list(
      @Who() caller: Caller,
      @Query() query: DefinitionQuery,
    ): Promise<Listing<string, Definition>> {
      const { workspaceId } = caller;
      const request = { workspaceId, kind, status: query.status, ...query.page };
      const page = await this.services.ask(listDefinitions, request);
      if (kind !== 'automation' || query.runCounts !== 'true') return listing(plural, page);
      const items = await withRunTotals(this.services, caller, page.items);
      return listing(plural, { ...page, items });
    }

    @Route('GET', ':id', 'Read one, by its id, slug or name')
    async get(
      @Who() caller: Caller,
      @Param('id') reference: string,
      @Query() _query: WorkspaceDto,
    ): Promise<Definition> {
      const { workspaceId } = caller;
      const found = await this.services.ask(getDefinition, { workspaceId, kind, reference });
      if (kind !== 'automation') return found;
      return (await withRunTotals(this.services, caller, [found]))[0] ?? found;
    }

    @Route('PATCH', ':id', 'Replace the given fields, as a new version; null removes one', SAVES)
    @ApiBody({ schema })
    update(
      @Who() caller: Caller,
      @Param('id') id: string,
      @Body() body: unknown,
    ): Promise<Definition> {
      const { change, fields } = readChange(kind, body);
      return save(this.services, caller, kind, { ...target(id, change), ...readContent(fields) });
    }

    @Route('POST', ':id/archive', 'Retire it for good, and keep its history', SAVES)
    archive(
      @Who() caller: Caller,
      @Param('id') id: string,
      @Body() body: ChangeDto,
    ): Promise<Definition> {
      const fields = { status: 'archived' };
      return save(this.services, caller, kind, { ...target(id, body), fields });
    }

    @Route('GET', ':id/versions', 'List its versions, newest first')
    async versions(
      @Who() { workspaceId }: Caller,
      @Param('id') reference: string,
      @Query() query: PageQuery,
    ): Promise<Listing<'versions', VersionSummary>> {
      const request = { workspaceId, kind, reference, ...query.page };
      return listing('versions', await this.services.ask(listVersions, request));
    }

    @Route('GET', ':id/versions/:version', 'Read a version, with the text that it was applied from')
    version(
      @Who() { workspaceId }: Caller,
      @Param() { id, version }: VersionParams,
    ): Promise<VersionContent> {
      return this.services.ask(getVersion, {
        workspaceId,
        kind,
        reference: id,
        version: Number(version),
      });
    }

    @Route('GET', ':id/compare', 'List the differences between two versions')
    compare(
      @Who() { workspaceId }: Caller,
      @Param('id') reference: string,
      @Query() { from, to }: CompareQuery,
    ): Promise<Comparison> {
      const range = { from: toVersion(from), to: toVersion(to) };
      return this.services.ask(compareVersions, { workspaceId, kind, reference, ...range });
    }

    @Route(
      'POST',
      ':id/versions/:version/restore',
      'Save an earlier version as the next one',
      SAVES,
    )
    restore(
      @Who() caller: Caller,
      @Param() { id, version }: VersionParams,
      @Body() change: ChangeDto,
    ): Promise<Definition> {
      const args = { ...target(id, change), restore: Number(version) };
      return save(this.services, caller, kind, args);
    }
  }
  return named(DefinitionsController, plural);
}

/** Only what can run can be turned on and off. */
function switchController(kind: DefinitionKind, plural: string): Type {
  const work = kind === 'agent' ? 'take work' : 'react to its triggers';

  @Controller(plural)
  @ApiTags(plural.replace(/^./, (initial) => initial.toUpperCase()))
  class SwitchController {
    constructor(@Inject(Services) private readonly services: Services) {}

    @Route('POST', ':id/activate', `Make it ${work}`, SAVES)
    activate(
      @Who() caller: Caller,
      @Param('id') id: string,
      @Body() body: ChangeDto,
    ): Promise<Definition> {
      return this.setStatus(caller, id, body, 'active');
    }

    @Route('POST', ':id/pause', `Make it no longer ${work}`, SAVES)
    pause(
      @Who() caller: Caller,
      @Param('id') id: string,
      @Body() body: ChangeDto,
    ): Promise<Definition> {
      return this.setStatus(caller, id, body, 'paused');
    }

    private setStatus(
      caller: Caller,
      id: string,
      change: ChangeDto,
      status: DefinitionStatus,
    ): Promise<Definition> {
      return save(this.services, caller, kind, { ...target(id, change), fields: { status } });
    }
  }
  return named(SwitchController, plural);
}

function target(reference: string, { version, reasoning }: ChangeDto): ChangeArgs {
  return { reference, expectedVersion: toVersion(version), reasoning };
}

/** OpenAPI makes each operation's id from the name of its class. */
function named(controller: Type, name: string): Type {
  return Object.defineProperty(controller, 'name', { value: name });
}

export const DEFINITION_CONTROLLERS = [
  definitionsController('automation', 'automations', 'create'),
  switchController('automation', 'automations'),
  named(optInController('automation', 'automations'), 'automations'),
  definitionsController('playbook', 'playbooks'),
  switchController('playbook', 'playbooks'),
  named(optInController('playbook', 'playbooks'), 'playbooks'),
  definitionsController('template', 'templates'),
  definitionsController('constants', 'constants'),
  definitionsController('capability', 'capabilities'),
  definitionsController('agent', 'agents'),
  switchController('agent', 'agents'),
  definitionsController('guideline', 'guidelines'),
];
