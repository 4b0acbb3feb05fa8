import { type Facet, updateFacet } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { checkWhichFacet, facetReference, mockFacet, WHICH_FACET } from '../facets';
import { optional } from '../fields/field';
import { identifier, object } from '../fields/values';

export const facetUpdate = defineStep({
  type: 'facet_update',
  summary: 'Change a role that an entity has.',
  isOutput: true,
  fields: {
    ...WHICH_FACET,
    status: optional(identifier('Its new status.')),
    properties: optional(object('Merged into its properties.')),
  },
  output: { status: '`updated`.', facetId: 'The role.' },
  check: checkWhichFacet,
  performs: updateFacet,
  plan: (input) =>
    perform(updateFacet, {
      ...facetReference(input),
      status: input.status,
      properties: input.properties,
    }),
  finish: ({ id }: Facet) => done({ status: 'updated', facetId: id }),
  mock: (input) => mockFacet(facetReference(input)),
});
