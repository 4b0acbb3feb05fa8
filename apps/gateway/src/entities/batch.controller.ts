import { Body, Controller } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type BatchOutcome,
  type BatchVerdict,
  type EntityChange,
  findEntity,
  type JsonObject,
  type Problem,
  updateEntity,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { decideUpdate } from '@playbus/records';
import { Backlog } from '../edge/backlog';
import { BooleanField, Field, MustBe, ObjectField, TextField } from '../edge/dto';
import { Refused, unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { readDto, refuseProblems } from '../edge/validation';
import { Proposed } from '../proposals/proposed';
import { toEntityChange, UpdateEntityDto, WriteDto } from './entity.dto';

const MAX_ITEMS = 500;
const AT_ONCE = 50;

class BatchDto extends WriteDto {
  @Field(
    { type: [Object], maxItems: MAX_ITEMS },
    MustBe(
      `a list of 1 to ${MAX_ITEMS} changes`,
      (value) => Array.isArray(value) && value.length > 0 && value.length <= MAX_ITEMS,
    ),
    { description: 'Each is `{id, patch, expected?}`, where `patch` is as for a PATCH.' },
  )
  items!: unknown[];

  @BooleanField({ optional: true, description: 'Checks each item, and writes nothing.' })
  validate?: boolean;
}

class ItemDto {
  @TextField()
  id!: string;

  @ObjectField()
  patch!: JsonObject;

  @ObjectField({ optional: true })
  expected?: JsonObject;
}

/** One malformed item refuses the request, before anything is written. */
function readChanges(items: unknown[]): EntityChange[] {
  const problems: Problem[] = [];
  const seen = new Set<string>();
  const changes = items.map((item, index) => {
    const { id, patch = {}, expected } = readDto(ItemDto, item, problems, ['items', index]);
    if (id && seen.has(id)) {
      const message = `"${id}" is in the batch twice. Put its changes in one item.`;
      problems.push({
        severity: 'error',
        code: 'duplicate_id',
        path: `items[${index}].id`,
        message,
      });
    }
    seen.add(id);
    const dto = readDto(UpdateEntityDto, patch, problems, ['items', index, 'patch']);
    return { ...toEntityChange(id, dto), expected };
  });
  refuseProblems(problems);
  return changes;
}

@Controller('entities')
@ApiTags('Entities')
export class BatchController {
  constructor(
    private readonly services: Services,
    private readonly backlog: Backlog,
  ) {}

  @Route('POST', 'batch-update', 'Change several entities, each on its own')
  async update(
    @Who() caller: Caller,
    @Body() { items, validate }: BatchDto,
  ): Promise<BatchOutcome> {
    const changes = readChanges(items);
    unlessRefused(this.backlog.check(caller.workspaceId));
    const verdicts: BatchVerdict[] = [];
    for (let start = 0; start < changes.length; start += AT_ONCE) {
      const some = changes.slice(start, start + AT_ONCE);
      const judged = some.map((change) =>
        verdictOn(change, validate ? this.check(caller, change) : this.write(caller, change)),
      );
      verdicts.push(...(await Promise.all(judged)));
    }
    if (validate) return { items: verdicts, applied: [], validated: true };
    const applied = verdicts.flatMap(({ id, verdict }) => (verdict === 'execute' ? id : []));
    return { items: verdicts, applied };
  }

  private write(caller: Caller, change: EntityChange): Promise<unknown> {
    const requestKey = caller.requestKey && derivedId(caller.requestKey, change.id);
    return this.services.perform({ ...caller, requestKey }, updateEntity, change);
  }

  private async check({ workspaceId }: Caller, change: EntityChange): Promise<void> {
    const state = await this.services.ask(findEntity, { workspaceId, id: change.id });
    const head = { state, version: state.version };
    unlessRefused(decideUpdate(head, change, state.updatedAt, this.services.settings.limits));
  }
}

async function verdictOn({ id }: EntityChange, attempt: Promise<unknown>): Promise<BatchVerdict> {
  try {
    await attempt;
    return { id, verdict: 'execute' };
  } catch (error) {
    if (error instanceof Proposed) return { id, verdict: 'propose', proposalId: error.proposalId };
    if (!(error instanceof Refused)) throw error;
    const { kind, code, message: reason } = error.refusal;
    return { id, verdict: kind === 'forbidden' ? 'deny' : 'skip', code, reason };
  }
}
