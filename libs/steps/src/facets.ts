// What the steps that change a role have in common. Synap calls a role a facet.
import type { Facet, FacetReference, JsonObject } from '@playbus/contracts';
import { type InputOf, optional, type Report } from './fields/field';
import { identifier } from './fields/values';

export const WHICH_FACET = {
  facetId: optional(identifier('The role itself, instead of the next two.')),
  entityId: optional(identifier('The entity that has the role.')),
  facetSlug: optional(identifier("The role's name.")),
};

export function checkWhichFacet(
  { facetId, entityId, facetSlug }: JsonObject,
  report: Report,
): void {
  if (facetId !== undefined || (entityId !== undefined && facetSlug !== undefined)) return;
  report('missing_field', [], 'The step needs "facetId", or "entityId" and "facetSlug".');
}

export function facetReference(input: InputOf<typeof WHICH_FACET>): FacetReference {
  const { facetId, entityId, facetSlug: slug } = input;
  return facetId === undefined ? { entityId, slug } : { facetId };
}

export function mockFacet({
  facetId = 'mock',
  entityId = 'mock',
  slug = 'mock',
}: FacetReference): Facet {
  return { id: facetId, entityId, slug, status: 'active', properties: {}, contextEntityId: null };
}
