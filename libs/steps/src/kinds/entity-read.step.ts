import { type Entity, type Facet, lookUpEntity } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { identifier } from '../fields/values';
import { flowRecord, mockEntity } from '../records';

export const entityRead = defineStep({
  type: 'entity_read',
  summary: 'Read one entity. The step fails if there is none.',
  fields: { entityId: identifier('The entity.') },
  output: { entity: 'The record, with its roles as `facets` and their names as `facetSlugs`.' },
  performs: lookUpEntity,
  plan: ({ entityId }) => perform(lookUpEntity, { id: entityId }),
  finish: (found: Entity & { facets: Facet[] }) =>
    done({
      entity: {
        workspaceId: found.workspaceId,
        ...flowRecord(found),
        facets: found.facets.map((facet) => ({ ...facet })),
        facetSlugs: found.facets.map(({ slug }) => slug),
      },
    }),
  mock: ({ entityId }) => ({ ...mockEntity({ id: entityId }), facets: [] }),
});
