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
import { IndexEntitiesByTime1799002000200 } from './entities/index-by-time.migration';
import { IndexEntityText1799002000210 } from './entities/index-text.migration';
import { MagnitudeRow, projectMagnitudes } from './entities/magnitudes';
import { FacetRow, PastFacetRow, projectFacets } from './facets/facet.table';
import { FacetsController } from './facets/facets.controller';
import { ListingRow, projectListings } from './recipients/listing.table';
import { RecipientsController } from './recipients/recipients.controller';
import { RecordReader } from './records/record-reader';
import { RelationReadsController } from './relations/relation-reads.controller';
import { RelationWritesController } from './relations/relation-writes.controller';
import { PastRelationRow, projectRelations, RelationRow } from './relations/relation.table';
import { Inverse } from './undo/inverse';
import { UndoController } from './undo/undo.controller';
import { imports } from './imports/imports.feature';
import { simulations } from './simulations/simulations.feature';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'entities',
      tables: [
        EntityRow,
        PastEntityRow,
        MagnitudeRow,
        ListingRow,
        RelationRow,
        PastRelationRow,
        FacetRow,
        PastFacetRow,
      ],
      migrations: [
        CreateEntities1798880000000,
        IndexEntitiesByTime1799002000200,
        IndexEntityText1799002000210,
      ],
      projections: [
        projectEntities,
        projectMagnitudes,
        projectListings,
        projectRelations,
        projectFacets,
      ],
      features: [imports, simulations],
      controllers: [
        EntityWritesController,
        EntityReadsController,
        RelationWritesController,
        RelationReadsController,
        FacetsController,
        RecipientsController,
        UndoController,
      ],
      providers: [RecordReader, Inverse],
    },
    settings,
    options,
  );
}
