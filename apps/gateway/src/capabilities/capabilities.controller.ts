import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import { Bus } from '@playbus/bus';
import {
  type CapabilityVerbs,
  type CatalogueEntry,
  type Definition,
  didYouMean,
  disableVerbs,
  enableVerbs,
  getDefinition,
  importTools,
  invalidField,
  isJsonObject,
  type JsonObject,
  type Problem,
  readCapability,
  Refusal,
} from '@playbus/contracts';
import { bodySchema } from '@playbus/flow';
import { readChange, toVersion } from '../definitions/definition.dto';
import { save } from '../definitions/save';
import { WorkspaceDto } from '../edge/dto';
import { Refused, unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { readDto, refuseProblems } from '../edge/validation';
import { SwitchDto, TemplateDto } from './capability.dto';
import { CATALOGUE, fromCatalogue } from './catalogue';
import { OUTSIDE_TIMEOUT_MS } from './verbs.controller';
import { WrittenCredentials } from './written-credentials';

const SAVES = { role: 'developer' } as const;

const VERB_SCHEMA = (bodySchema('capability') as { properties: { verbs: { items: object } } })
  .properties.verbs.items;

/** What capabilities have beyond the routes of every kind of definition. */
@Controller('capabilities')
@ApiTags('Capabilities')
export class CapabilitiesController {
  constructor(
    private readonly services: Services,
    private readonly bus: Bus,
    private readonly credentials: WrittenCredentials,
  ) {}

  @Route('GET', 'catalogue', 'List the capabilities that come with Playbus')
  catalogue(@Query() _query: WorkspaceDto): { catalogue: CatalogueEntry[] } {
    return { catalogue: CATALOGUE };
  }

  @Route(
    'POST',
    'apply',
    'Install or replace one, from a definition or from `templateKey` and `params`',
    SAVES,
  )
  @ApiBody({ schema: bodySchema('capability') })
  async apply(@Who() caller: Caller, @Body() body: unknown): Promise<Definition> {
    const { change, fields: given } = readChange('capability', body);
    const { reasoning } = change;
    const written = documentIn(given);
    const name = written.name ?? written.key ?? written.slug ?? null;
    const fields = await this.credentials.moved(caller, { ...written, name });
    const reference = [written.slug, fields.name].find((one) => typeof one === 'string') ?? '';
    const { workspaceId } = caller;
    const before = await this.bus.ask(getDefinition, {
      workspaceId,
      kind: 'capability',
      reference,
    });
    if (before instanceof Refusal || before.status === 'archived')
      return save(this.services, caller, 'capability', { fields, reasoning });
    const stored = readChange('capability', before).fields;
    const dropped = Object.keys(stored).filter((key) => key !== 'status');
    const replacing = { ...Object.fromEntries(dropped.map((key) => [key, null])), ...fields };
    return save(this.services, caller, 'capability', {
      reference: before.id,
      fields: replacing,
      reasoning,
    });
  }

  @Route('GET', ':id/verbs', 'List its verbs, and whether each is enabled')
  verbs(
    @Who() { workspaceId }: Caller,
    @Param('id') reference: string,
    @Query() _query: WorkspaceDto,
  ): Promise<CapabilityVerbs> {
    return this.services.ask(readCapability, { workspaceId, reference });
  }

  @Route('POST', ':id/verbs', 'Add an HTTP verb to it, or replace the one of that name', SAVES)
  @ApiBody({ schema: VERB_SCHEMA })
  async addVerb(
    @Who() caller: Caller,
    @Param('id') reference: string,
    @Body() body: unknown,
  ): Promise<Definition> {
    const { change, fields: verb } = readChange('capability', body);
    const request = { workspaceId: caller.workspaceId, kind: 'capability', reference } as const;
    const capability = await this.services.ask(getDefinition, request);
    const key = capability.skills ? 'skills' : 'verbs';
    const others = ((capability[key] ?? []) as JsonObject[]).filter(
      ({ name }) => name !== verb.name,
    );
    return save(this.services, caller, 'capability', {
      reference: capability.id,
      fields: { [key]: [...others, verb] },
      expectedVersion: toVersion(change.version) ?? capability.version,
      reasoning: change.reasoning,
    });
  }

  @Route(
    'POST',
    ':id/import',
    'Ask its MCP server for its tools. One that has changed is turned off',
    SAVES,
  )
  import(
    @Who() caller: Caller,
    @Param('id') reference: string,
    @Body() _body: WorkspaceDto,
  ): Promise<CapabilityVerbs> {
    return this.current(caller, reference);
  }

  @Route('POST', ':id/enable', 'Enable its verbs, as they are now', SAVES)
  async enable(
    @Who() caller: Caller,
    @Param('id') reference: string,
    @Body() { verbs: wanted }: SwitchDto,
  ): Promise<CapabilityVerbs> {
    const { id, name, verbs: all } = await this.current(caller, reference);
    const names = all.map((verb) => verb.name);
    const stray = wanted?.find((one) => !names.includes(one));
    if (stray !== undefined) {
      const message = `"${name}" has no verb "${stray}". ${didYouMean(stray, names) ?? ''}`;
      throw new Refused(invalidField('verbs', 'unknown_verb', message.trim()));
    }
    const verbs = all
      .filter((verb) => wanted?.includes(verb.name) ?? true)
      .map((verb) => ({ name: verb.name, risk: verb.risk, fingerprint: verb.fingerprint }));
    return this.services.perform(caller, enableVerbs, { reference: id, verbs });
  }

  @Route('POST', ':id/disable', 'Turn its verbs off', SAVES)
  disable(
    @Who() caller: Caller,
    @Param('id') reference: string,
    @Body() { verbs }: SwitchDto,
  ): Promise<CapabilityVerbs> {
    return this.services.perform(caller, disableVerbs, { reference, verbs });
  }

  /** An import is an action of its own, so it does not take the request's key. */
  private async current(caller: Caller, reference: string): Promise<CapabilityVerbs> {
    const known = await this.services.ask(readCapability, {
      workspaceId: caller.workspaceId,
      reference,
    });
    if (!known.server) return known;
    const args = { reference: known.id };
    const terms = { timeoutMs: OUTSIDE_TIMEOUT_MS };
    return this.services.perform(
      { ...caller, requestKey: undefined },
      importTools,
      args,
      args,
      terms,
    );
  }
}

function documentIn(given: JsonObject): JsonObject {
  if (isJsonObject(given.definition)) return given.definition;
  if (given.templateKey === undefined) return given;
  const problems: Problem[] = [];
  const { templateKey, params = {} } = readDto(TemplateDto, given, problems);
  refuseProblems(problems);
  return unlessRefused(fromCatalogue(templateKey, params));
}
