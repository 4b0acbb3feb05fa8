import {
  DAY_MS,
  HOUR_MS,
  isJsonObject,
  type Json,
  type JsonObject,
  ownValue,
} from '@playbus/contracts';
import { EACH, type Segment } from '../syntax/tree';
import { instantOf } from './instants';

type Value = Json | undefined;

/** Fields of an entity that no property hides. */
export const FIXED_FIELDS: ReadonlySet<string> = new Set([
  'id',
  'title',
  'profileSlug',
  'createdAt',
  'updatedAt',
  'properties',
]);

/** Other names for an entity's fields, unless a property has the name. */
export const ALIASES: ReadonlyMap<string, string> = new Map([
  ['type', 'profileSlug'],
  ['created_at', 'createdAt'],
  ['updated_at', 'updatedAt'],
]);

export type Derivation = { since: string; unit: number } | { changeOf: string };

/** How a field with this name is worked out, when no property has it. */
export function derivationOf(name: string): Derivation | undefined {
  if (name === 'age_days') return { since: 'createdAt', unit: DAY_MS };
  if (name === 'age_hours') return { since: 'createdAt', unit: HOUR_MS };
  const [, unit, since] = /^(days|hours)_since_(?!(?:days|hours)_since_)(.+)$/s.exec(name) ?? [];
  if (since) return { since, unit: unit === 'days' ? DAY_MS : HOUR_MS };
  return name.endsWith('_changed_at') ? { changeOf: name.slice(0, -11) } : undefined;
}

function stored(record: JsonObject, name: string): Value {
  const { id, profileSlug, properties } = record;
  const isEntity = id !== undefined && profileSlug !== undefined && isJsonObject(properties);
  if (!isEntity || FIXED_FIELDS.has(name)) return ownValue(record, name);
  const property = ownValue(properties, name);
  return property === undefined ? ownValue(record, ALIASES.get(name) ?? name) : property;
}

/** A field that has a value and no recorded change has had that value from the start. */
function lastChange(record: JsonObject, name: string): Value {
  const changedAt = ownValue(record, 'changedAt');
  if (changedAt === undefined) return undefined;
  const hasValue = (stored(record, name) ?? null) !== null;
  const recorded = isJsonObject(changedAt) ? ownValue(changedAt, name) : undefined;
  return recorded ?? (hasValue ? ownValue(record, 'createdAt') : undefined);
}

/**
 * A field of a record, stored or derived. The record is an entity, whose `properties` are read
 * as fields, or any flat object. Its `changedAt` maps each field to the time of its last change.
 */
export function readField(record: JsonObject, name: string, now: number): Value {
  const value = stored(record, name);
  const derivation = value === undefined && derivationOf(name);
  if (!derivation) return value;
  if ('changeOf' in derivation) return lastChange(record, derivation.changeOf);
  const instant = instantOf(readField(record, derivation.since, now));
  return instant === undefined ? undefined : Math.floor((now - instant) / derivation.unit);
}

function step(value: Value, segment: string | number, now: number | undefined): Value {
  if (isJsonObject(value)) {
    return now === undefined ? ownValue(value, `${segment}`) : readField(value, `${segment}`, now);
  }
  if (typeof value === 'string') return segment === 'length' ? [...value].length : undefined;
  if (!Array.isArray(value)) return undefined;
  if (typeof segment === 'number') return value[segment];
  return segment === 'length' ? value.length : undefined;
}

/**
 * Follows `path` from its segment `from`. `[*]` gives one flat list, without the items that lack
 * the rest of the path. Given `now`, objects on the way are read as records.
 */
export function walk(start: Value, path: readonly Segment[], from: number, now?: number): Value {
  let value = start;
  for (let index = from; index < path.length && value !== undefined; index += 1) {
    const segment = path[index] as Segment;
    if (segment !== EACH) {
      value = step(value, segment, now);
      continue;
    }
    if (!Array.isArray(value)) return undefined;
    const found = value
      .map((item) => walk(item, path, index + 1, now))
      .filter((item) => item !== undefined);
    return path.includes(EACH, index + 1) ? (found as Json[][]).flat() : found;
  }
  return value;
}
