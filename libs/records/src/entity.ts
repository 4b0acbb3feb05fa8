import {
  type Action,
  type Entity,
  type EntityChange,
  type EntityQuery,
  invalidField,
  type Json,
  type JsonObject,
  type Limits,
  type NewEntity,
  type NewEvent,
  notFound,
  ownValue,
  Refusal,
  sameJson,
} from '@playbus/contracts';
import type { Decision } from '@playbus/event-store';
import { checkContent, checkName } from './checks';
import { type Head, notBefore, recordEvent } from './record';
import { differingKeys, flatten, updateData } from './event-data';

/** Titles are indexed, and an index entry holds some 2,700 bytes. */
const MAX_TITLE = 800;

function check({ title, description, properties }: Entity, limits: Limits): Refusal | undefined {
  if (title.trim() === '' || title.length > MAX_TITLE) {
    return invalidField(
      'title',
      'invalid_field',
      `title must be text of 1 to ${MAX_TITLE} characters, not all spaces.`,
    );
  }
  return checkContent('entity', { title, description, properties }, limits);
}

export function decideCreate(
  head: Head<Entity>,
  { workspaceId, actor, key, args }: Action<NewEntity>,
  time: string,
  limits: Limits,
): Decision<Entity> | Refusal {
  const { id = key, profileSlug, title, description, properties = {} } = args;
  if (head.state) {
    return new Refusal(
      'conflict',
      'entity_exists',
      `An entity with the id "${id}" already exists.`,
    );
  }
  const after: Entity = {
    id,
    workspaceId,
    profileSlug: profileSlug.trim(),
    title,
    description: description || null,
    properties,
    changedAt: {},
    userId: actor.userId ?? null,
    version: head.version + 1,
    createdAt: time,
    updatedAt: time,
  };
  const refusal =
    checkName('id', id) ?? checkName('profileSlug', profileSlug) ?? check(after, limits);
  return (
    refusal ?? {
      events: [recordEvent('entity', 'create', { after }, flatten(after))],
      result: after,
    }
  );
}

function checkExpected(entity: Entity, { expected = {} }: EntityChange): Refusal | undefined {
  const { title, description, version, properties } = entity;
  const present = { description, version, ...properties, title };
  const stale = Object.keys(expected).filter(
    (name) => !sameJson(ownValue(present, name) ?? null, expected[name]),
  );
  if (stale.length === 0) return undefined;
  const message = `The entity no longer has the expected ${stale.join(', ')}.`;
  return new Refusal('conflict', 'entity_changed', message);
}

export function decideUpdate(
  { state: before }: Head<Entity>,
  change: EntityChange,
  time: string,
  limits: Limits,
): Decision<Entity> | Refusal {
  if (!before) return notFound('entity', change.id);
  const stale = checkExpected(before, change);
  if (stale) return stale;
  const title = change.title ?? before.title;
  const description = (change.description ?? before.description) || null;
  const properties = { ...before.properties, ...change.properties };
  for (const name of change.removeProperties ?? []) delete properties[name];
  const changedFields = [
    ...differingKeys(
      { title: before.title, description: before.description },
      { title, description },
    ),
    ...differingKeys(before.properties, properties),
  ];
  if (changedFields.length === 0) return { events: [], result: before };
  const updatedAt = notBefore(before, time);
  const changedAt = {
    ...before.changedAt,
    ...Object.fromEntries(changedFields.map((field) => [field, updatedAt])),
  };
  // Else an entity whose properties come and go would grow without limit.
  for (const name of change.removeProperties ?? []) {
    if (name !== 'title' && name !== 'description') delete changedAt[name];
  }
  const version = before.version + 1;
  const after = { ...before, title, description, properties, changedAt, version, updatedAt };
  return (
    check(after, limits) ?? {
      events: [entityUpdated(before, after)],
      result: after,
    }
  );
}

export function entityUpdated(before: Entity, after: Entity): NewEvent {
  return recordEvent('entity', 'update', { before, after }, updateData(before, after));
}

export function entityDeleted(before: Entity): NewEvent {
  return recordEvent('entity', 'delete', { before }, flatten(before));
}

/** The value of the property that `dedupeBy` names. */
export function dedupeValue(properties: JsonObject, dedupeBy: string): Json | Refusal {
  const value = ownValue(properties, dedupeBy);
  if (value !== undefined && value !== '' && typeof value !== 'object') return value;
  const message = `dedupeBy names the property "${dedupeBy}", which must hold text, a number or a boolean.`;
  return invalidField('dedupeBy', 'invalid_dedupe_value', message);
}

/** Finds what `dedupeBy` asks about among records that are not in PostgreSQL. */
export function duplicateQuery(
  kind: string,
  property: string,
  value: Json,
  now: number,
): EntityQuery {
  const left = { kind: 'path', path: ['properties', property], offset: 0 };
  const tree = { kind: 'compare', operator: '=', left, right: { kind: 'literal', value } };
  return { kind, filter: { tree, now }, limit: 1 };
}
