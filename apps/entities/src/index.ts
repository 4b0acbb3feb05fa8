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
import { MagnitudeRow, projectMagnitudes } from './entities/magnitudes';
import { FacetRow, PastFacetRow, projectFacets } from './facets/facet.table';
import { FacetsController } from './facets/facets.controller';
import { RecordReader } from './records/record-reader';
import { RelationReadsController } from './relations/relation-reads.controller';
import { RelationWritesController } from './relations/relation-writes.controller';
import { PastRelationRow, projectRelations, RelationRow } from './relations/relation.table';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'entities',
      tables: [
        EntityRow,
        PastEntityRow,
        MagnitudeRow,
        RelationRow,
        PastRelationRow,
        FacetRow,
        PastFacetRow,
      ],
      migrations: [CreateEntities1798880000000],
      projections: [projectEntities, projectMagnitudes, projectRelations, projectFacets],
      controllers: [
        EntityWritesController,
        EntityReadsController,
        RelationWritesController,
        RelationReadsController,
        FacetsController,
      ],
      providers: [RecordReader],
    },
    settings,
    options,
  );
}
