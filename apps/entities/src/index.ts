import {
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { CreateEntities1798880000000 } from './create-entities.migration';
import { EntityReadsController } from './entities/entity-reads.controller';
import { EntityWritesController } from './entities/entity-writes.controller';
import { EntityRow, PastEntityRow, projectEntities } from './entities/entity.table';
import { RecordReader } from './records/record-reader';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'entities',
      tables: [EntityRow, PastEntityRow],
      migrations: [CreateEntities1798880000000],
      projections: [projectEntities],
      controllers: [EntityWritesController, EntityReadsController],
      providers: [RecordReader],
    },
    settings,
    options,
  );
}
