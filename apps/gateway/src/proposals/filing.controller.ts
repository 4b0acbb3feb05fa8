import { Body, Controller, Param } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import { Bus } from '@playbus/bus';
import {
  createEntity,
  deleteEntity,
  findEntity,
  invalidField,
  type JsonObject,
  type Problem,
  type Proposal,
  readProposal,
  Refusal,
  updateEntity,
  type Verb,
  withdrawProposal,
} from '@playbus/contracts';
import { ChoiceField, ObjectField, TextField, WorkspaceDto } from '../edge/dto';
import { Refused, unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { readDto, refuseProblems } from '../edge/validation';
import {
  CreateEntityDto,
  toEntityChange,
  toNewEntity,
  UpdateEntityDto,
} from '../entities/entity.dto';

class FilingDto extends WorkspaceDto {
  @ChoiceField(['entity'])
  targetType!: 'entity';

  @TextField({ optional: true, description: 'Needed for `update` and `delete`.' })
  targetId?: string;

  @ChoiceField(['create', 'update', 'delete'])
  proposalType!: 'create' | 'update' | 'delete';

  @ObjectField({ optional: true, description: "The body of the entity's own route." })
  data?: JsonObject;

  @TextField({ optional: true, max: 5000, description: 'Why.' })
  summary?: string;
}

class RevisionDto extends WorkspaceDto {
  @ObjectField({ description: "The body of the entity's own route. It replaces the earlier one." })
  data!: JsonObject;

  @TextField({ optional: true, max: 5000, description: 'Why. By default, as before.' })
  summary?: string;
}

function checkReviser(proposal: Proposal, { actor }: Caller): Refusal | undefined {
  const { runId, action, actor: filer } = proposal;
  const advice = 'An approver can edit it, with "args" in the approval.';
  if (runId || filer.userId !== actor.userId || filer.agentId !== actor.agentId)
    return new Refusal(
      'forbidden',
      'not_its_filer',
      `Only whoever filed it can revise it. ${advice}`,
    );
  if (action.verb === createEntity.name || action.verb === updateEntity.name) return undefined;
  const message = `Only a proposal to create or update an entity can be revised. ${advice}`;
  return new Refusal('conflict', 'not_revisable', message);
}

function readData<Dto extends object>(type: new () => Dto, data: JsonObject = {}): Dto {
  const problems: Problem[] = [];
  const dto = readDto(type, data, problems, ['data']);
  refuseProblems(problems);
  return dto;
}

@Controller('proposals')
@ApiTags('Proposals')
export class FilingController {
  constructor(
    private readonly services: Services,
    private readonly bus: Bus,
  ) {}

  @Route('POST', '', 'Propose a change to an entity, whatever its tier')
  async file(@Who() caller: Caller, @Body() body: FilingDto): Promise<Proposal> {
    const { workspaceId, actor } = caller;
    const [verb, args] = await this.actionOf(workspaceId, body);
    const id = await this.services.propose(caller, verb, args, body.summary);
    return this.services.ask(readProposal, { workspaceId, actor, id });
  }

  /** Under a new id, so that whoever has read the old one cannot approve what they never saw. */
  @Route('PATCH', ':id', 'Revise your own proposal: a new one takes its place')
  async revise(
    @Who() caller: Caller,
    @Param('id') reference: string,
    @Body() { data, summary }: RevisionDto,
  ): Promise<Proposal & { replaces: string }> {
    const { workspaceId, actor, requestKey } = caller;
    const old = await this.services.ask(readProposal, { workspaceId, actor, id: reference });
    unlessRefused(checkReviser(old, caller));
    const withdraw = (id: string, note: string): Promise<null | Refusal> =>
      this.bus.ask(withdrawProposal, { workspaceId, id, note });
    const noteOf = (id?: string): string => `The proposal ${id} has taken its place.`;
    // Refuses, unless this request is a repeat of the one that withdrew it.
    if (old.status !== 'pending') unlessRefused(await withdraw(old.id, noteOf(requestKey)));
    const revised = await this.file(caller, {
      targetType: 'entity',
      targetId: old.targetId ?? undefined,
      proposalType: old.action.verb === createEntity.name ? 'create' : 'update',
      data,
      summary: summary ?? old.reasoning.summary,
    });
    const tooLate = await withdraw(old.id, noteOf(revised.id));
    if (tooLate) await withdraw(revised.id, `It came too late to revise ${old.id}.`);
    unlessRefused(tooLate);
    return { ...revised, replaces: old.id };
  }

  private async actionOf(
    workspaceId: string,
    { proposalType, targetId: id, data }: FilingDto,
  ): Promise<[Verb<never, unknown>, unknown]> {
    if (proposalType === 'create') {
      return [createEntity, toNewEntity(readData(CreateEntityDto, { ...(id && { id }), ...data }))];
    }
    if (!id) throw new Refused(invalidField('targetId', 'missing_field', 'targetId is required.'));
    await this.services.ask(findEntity, { workspaceId, id });
    if (proposalType === 'delete') return [deleteEntity, { id }];
    return [updateEntity, toEntityChange(id, readData(UpdateEntityDto, data))];
  }
}
