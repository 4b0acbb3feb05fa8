import { randomUUID } from 'node:crypto';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  cancelSimulation,
  isJsonObject,
  listSimulatedActions,
  listSimulatedChanges,
  listSimulations,
  readSimulation,
  SIMULATED_OUTCOMES,
  type SimulatedAction,
  type SimulatedChange,
  type SimulatedOutcome,
  type Simulation,
  type SimulationMocks,
  type SimulationSummary,
  type SimulationWish,
  startSimulation,
} from '@playbus/contracts';
import {
  BooleanField,
  ChoiceField,
  Field,
  type Listing,
  listing,
  MustBe,
  PageQuery,
  TextField,
  TimeField,
  WorkspaceDto,
} from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

/** A simulation shows what any step would, so it is for those who may write one. */
const DEVELOPER = { role: 'developer' } as const;

function CountField(description: string): PropertyDecorator {
  const fits = (value: unknown): boolean =>
    Number.isInteger(value) && (value as number) >= 1 && (value as number) < 2 ** 31;
  const rule = MustBe('a whole number above 0', fits);
  return Field({ type: Number, minimum: 1 }, rule, { optional: true, description });
}

function areMocks(value: unknown): boolean {
  const isMock = (one: unknown): boolean =>
    isJsonObject(one) && isJsonObject(one.output) && Object.keys(one).length === 1;
  return isJsonObject(value) && Object.values(value).every(isMock);
}

class SimulationDto extends WorkspaceDto {
  @Field({ type: String }, MustBe('text', (value) => typeof value === 'string'), {
    optional: true,
    description: "A file's text, which need not be saved.",
  })
  source?: string;

  @TextField({ optional: true, max: 1000, description: 'The default name of the source.' })
  fileName?: string;

  @TextField({ optional: true, description: 'Which definition, if the source has several.' })
  name?: string;

  @TextField({ optional: true, description: 'An id, a slug or a name.' })
  playbookId?: string;

  @TextField({ optional: true, description: 'An id or a name.' })
  automationId?: string;

  @CountField('Of a saved definition. Defaults to the current one.')
  version?: number;

  @CountField('Defaults to 30.')
  days?: number;

  @TimeField({ optional: true, description: 'The end of those days. Defaults to now.' })
  until?: string;

  @TextField({ optional: true, description: "Where the report's days begin. Default: your zone." })
  timezone?: string;

  @BooleanField({
    optional: true,
    description: 'Compare a source with the saved version, or a version with the one before.',
  })
  compare?: boolean;

  @CountField('Compare with this saved version.')
  compareVersion?: number;

  @Field(
    { type: Object, additionalProperties: true },
    MustBe('{"<step id>": {"output": {…}}}', areMocks),
    { optional: true, description: 'By step id: the output of an outside call or an agent.' },
  )
  mocks?: SimulationMocks;
}

class OutcomeQuery extends PageQuery {
  @ChoiceField(SIMULATED_OUTCOMES, { optional: true })
  outcome?: SimulatedOutcome;
}

@Controller('simulations')
@ApiTags('Simulations')
export class SimulationsController {
  constructor(private readonly services: Services) {}

  @Route('POST', '', 'Find out what a definition would have done in the last days', {
    ...DEVELOPER,
    status: 202,
  })
  start(
    @Who() { workspaceId, actor, requestKey: key = randomUUID() }: Caller,
    @Body() body: SimulationDto,
  ): Promise<SimulationSummary> {
    const given = Object.entries(body).filter(([, value]) => value !== null);
    const wish: SimulationWish = Object.fromEntries(given);
    return this.services.ask(startSimulation, { workspaceId, actor, key, wish });
  }

  @Route('GET', '', 'List your simulations, newest first. An admin sees all', DEVELOPER)
  async list(
    @Who() { workspaceId, actor }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'simulations', SimulationSummary>> {
    const request = { workspaceId, actor, ...page };
    return listing('simulations', await this.services.ask(listSimulations, request));
  }

  @Route('GET', ':id', "Read a simulation's progress, figures and first drafts", DEVELOPER)
  read(@Who() { workspaceId, actor }: Caller, @Param('id') id: string): Promise<Simulation> {
    return this.services.ask(readSimulation, { workspaceId, actor, id });
  }

  @Route('POST', ':id/cancel', 'Cancel a simulation', DEVELOPER)
  cancel(@Who() { workspaceId, actor }: Caller, @Param('id') id: string): Promise<Simulation> {
    return this.services.ask(cancelSimulation, { workspaceId, actor, id });
  }

  @Route('GET', ':id/drafts', "List a simulation's drafts, oldest first", DEVELOPER)
  async drafts(
    @Who() { workspaceId, actor }: Caller,
    @Param('id') id: string,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'drafts', SimulatedAction>> {
    const request = { workspaceId, actor, id, outcome: 'draft' as const, ...page };
    return listing('drafts', await this.services.ask(listSimulatedActions, request));
  }

  @Route('GET', ':id/actions', "List a simulation's actions, also the blocked ones", DEVELOPER)
  async actions(
    @Who() { workspaceId, actor }: Caller,
    @Param('id') id: string,
    @Query() { outcome, page }: OutcomeQuery,
  ): Promise<Listing<'actions', SimulatedAction>> {
    const request = { workspaceId, actor, id, outcome, ...page };
    return listing('actions', await this.services.ask(listSimulatedActions, request));
  }

  @Route('GET', ':id/changes', 'List the actions that differ between the two versions', DEVELOPER)
  async changes(
    @Who() { workspaceId, actor }: Caller,
    @Param('id') id: string,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'changes', SimulatedChange>> {
    const request = { workspaceId, actor, id, ...page };
    return listing('changes', await this.services.ask(listSimulatedChanges, request));
  }
}
