import {
  type Action,
  type Facet,
  type FacetChange,
  type JsonObject,
  type Limits,
  type NewEvent,
  type NewFacet,
  type Refusal,
  sameJson,
} from '@playbus/contracts';
import { type Decision, derivedId } from '@playbus/event-store';
import { kindKey } from '@playbus/expressions';
import { checkContent, checkName } from './checks';
import { type Head, notBefore, recordEvent, type Versioned } from './record';

export type FacetState = Facet & Versioned;

/** An entity plays a role once in each context, because all attempts meet in one stream. */
export function facetId({ workspaceId, args }: Action<NewFacet>): string {
  return derivedId(
    'facet',
    workspaceId,
    args.entityId,
    kindKey(args.slug),
    args.contextEntityId ?? '',
  );
}

function eventData({ id, entityId, slug, status, contextEntityId, properties }: Facet): JsonObject {
  return { facetId: id, entityId, profileSlug: slug, status, contextEntityId, properties };
}

function check({ slug, status, properties }: Facet, limits: Limits): Refusal | undefined {
  return (
    checkName('profileSlug', slug) ??
    checkName('status', status) ??
    checkContent('facet', { properties }, limits)
  );
}

export function decideAttach(
  head: Head<FacetState>,
  action: Action<NewFacet>,
  time: string,
  limits: Limits,
): Decision<{ created: boolean; facet: Facet }> | Refusal {
  if (head.state) return { events: [], result: { created: false, facet: head.state } };
  const {
    entityId,
    slug,
    contextEntityId = null,
    status = 'active',
    properties = {},
  } = action.args;
  const after = {
    id: facetId(action),
    workspaceId: action.workspaceId,
    entityId,
    slug: slug.trim(),
    contextEntityId,
    status,
    properties,
    version: head.version + 1,
    createdAt: time,
    updatedAt: time,
  };
  return (
    check(after, limits) ?? {
      events: [recordEvent('entity_facet', 'attach', { after }, eventData(after))],
      result: { created: true, facet: after },
    }
  );
}

export function decideFacetUpdate(
  before: FacetState,
  change: FacetChange,
  time: string,
  limits: Limits,
): Decision<Facet> | Refusal {
  const status = change.status ?? before.status;
  const properties = { ...before.properties, ...change.properties };
  if (status === before.status && sameJson(properties, before.properties))
    return { events: [], result: before };
  const after = {
    ...before,
    status,
    properties,
    version: before.version + 1,
    updatedAt: notBefore(before, time),
  };
  return check(after, limits) ?? { events: [facetUpdated(before, after)], result: after };
}

export function facetUpdated(before: FacetState, after: FacetState): NewEvent {
  const data = { ...eventData(after), previousStatus: before.status };
  return recordEvent('entity_facet', 'update', { before, after }, data);
}

export function facetDetached(before: FacetState): NewEvent {
  return recordEvent('entity_facet', 'detach', { before }, eventData(before));
}
