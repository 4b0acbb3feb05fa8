import { Body, Controller } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  createEntity,
  deleteEntity,
  findEntity,
  invalidField,
  type JsonObject,
  type Problem,
  type Proposal,
  readProposal,
  updateEntity,
  type Verb,
} from '@playbus/contracts';
import { ChoiceField, ObjectField, TextField, WorkspaceDto } from '../edge/dto';
import { Refused } from '../edge/errors';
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

function readData<Dto extends object>(type: new () => Dto, data: JsonObject = {}): Dto {
  const problems: Problem[] = [];
  const dto = readDto(type, data, problems, ['data']);
  refuseProblems(problems);
  return dto;
}

@Controller('proposals')
@ApiTags('Proposals')
export class FilingController {
  constructor(private readonly services: Services) {}

  @Route('POST', '', 'Propose a change to an entity, whatever its tier')
  async file(@Who() caller: Caller, @Body() body: FilingDto): Promise<Proposal> {
    const { workspaceId, actor } = caller;
    const [verb, args] = await this.actionOf(workspaceId, body);
    const id = await this.services.propose(caller, verb, args, body.summary);
    return this.services.ask(readProposal, { workspaceId, actor, id });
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
