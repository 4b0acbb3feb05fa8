import { attachFacet, type Facet } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { mockFacet } from '../facets';
import { optional } from '../fields/field';
import { identifier, object } from '../fields/values';

export const facetAttach = defineStep({
  type: 'facet_attach',
  summary: 'Give an entity a role. Nothing changes if it has the role already.',
  isOutput: true,
  fields: {
    entityId: identifier('The entity.'),
    facetSlug: identifier("The role's name."),
    properties: optional(object("The role's properties.")),
    contextEntityId: optional(identifier('The entity that it plays the role for.')),
  },
  // A run only ever writes to its own workspace.
  labels: ['workspaceId'],
  output: { status: '`attached` or `unchanged`.', facetId: 'The role.' },
  performs: attachFacet,
  plan: ({ entityId, facetSlug: slug, properties, contextEntityId }) =>
    perform(attachFacet, { entityId, slug, properties, contextEntityId }),
  finish: ({ created, facet }: { created: boolean; facet: Facet }) =>
    done({ status: created ? 'attached' : 'unchanged', facetId: facet.id }),
  mock: ({ entityId, facetSlug: slug }) => ({
    created: true,
    facet: mockFacet({ entityId, slug }),
  }),
});
