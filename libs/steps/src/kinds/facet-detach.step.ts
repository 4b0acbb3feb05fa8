import { detachFacet } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { checkWhichFacet, facetReference, WHICH_FACET } from '../facets';

export const facetDetach = defineStep({
  type: 'facet_detach',
  summary: 'Take a role away from an entity, if it has it.',
  isOutput: true,
  fields: WHICH_FACET,
  output: { status: '`detached` or `unchanged`.', facetId: 'The role, or null.' },
  check: checkWhichFacet,
  performs: detachFacet,
  plan: (input) => perform(detachFacet, facetReference(input)),
  finish: ({ facetId }: { facetId: string | null }) =>
    done({ status: facetId ? 'detached' : 'unchanged', facetId }),
  mock: ({ facetId = 'mock' }) => ({ facetId }),
});
