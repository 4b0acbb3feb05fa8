import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type AsOf,
  type ById,
  type Entity,
  type EntityFilter,
  type EntityRevision,
  findEntity,
  type InWorkspace,
  listEntities,
  listEntityHistory,
  listKinds,
  notFound,
  type Page,
  type PageRequest,
  type Refusal,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { kindKey } from '@playbus/expressions';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { RecordReader } from '../records/record-reader';
import { ENTITIES } from './entity.table';
import { readHistory } from './history';
import { readKinds } from './kinds';

@Controller()
export class EntityReadsController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly records: RecordReader,
    private readonly settings: Settings,
  ) {}

  @Answers(findEntity)
  async find({ workspaceId, id, asOf }: ById & AsOf): Promise<Entity | Refusal> {
    const entity = await this.records.first<Entity>({
      from: ENTITIES,
      workspaceId,
      asOf,
      where: ({ bind }) => [`record.id = ${bind(id)}`],
    });
    return entity ?? notFound('entity', id);
  }

  @Answers(listEntities)
  list(request: PageRequest & EntityFilter): Promise<Page<Entity> | Refusal> {
    const { workspaceId, asOf, profileSlug } = request;
    return this.records.page(
      {
        from: ENTITIES,
        workspaceId,
        asOf,
        where: ({ bind }) => (profileSlug ? [`record.kind = ${bind(kindKey(profileSlug))}`] : []),
      },
      request,
    );
  }

  @Answers(listEntityHistory)
  history(request: PageRequest & ById): Promise<Page<EntityRevision> | Refusal> {
    return readHistory(this.log, request, this.settings.limits.outputBytes);
  }

  @Answers(listKinds)
  kinds({ workspaceId }: InWorkspace): Promise<string[]> {
    return readKinds(this.database, workspaceId);
  }
}
