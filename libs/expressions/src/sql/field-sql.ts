import { EACH, type Path, type Segment } from '../syntax/tree';
import { ALIASES, derivationOf, FIXED_FIELDS } from '../values/fields';
import { AS_INSTANT, isoText, textIn } from './readings';
import { type EntityColumns, reusing, type SqlTarget } from './target';

/** The column that a path reads, if it is one of these and no property can hide it. */
export function columnAt(
  [name, ...rest]: Path,
  names: readonly (keyof Omit<EntityColumns, 'others'>)[],
  { columns }: SqlTarget,
): string | undefined {
  const found = rest.length === 0 ? names.find((one) => one === name) : undefined;
  return found && columns[found];
}

export const TEXT_COLUMNS = ['id', 'title', 'profileSlug'] as const;
export const TIME_COLUMNS = ['createdAt', 'updatedAt'] as const;

/** What a name reads where no property has it, derived fields aside. */
export function columnJson(name: string, target: SqlTarget): string | undefined {
  const { columns } = target;
  const field = ALIASES.get(name) ?? name;
  if (field === 'properties' || field === 'changedAt') return columns[field];
  const time = columnAt([field], TIME_COLUMNS, target);
  if (time) return `to_jsonb(${isoText(`${time} AT TIME ZONE 'UTC'`)})`;
  const isOther = columns.others && Object.hasOwn(columns.others, field);
  const column = isOther ? columns.others?.[field] : columnAt([field], TEXT_COLUMNS, target);
  return column && `COALESCE(to_jsonb(${column}), 'null')`;
}

export function member(json: string, key: string, { bind }: SqlTarget): string {
  return `(${json} -> ${bind(key)}::text)`;
}

function stored(name: string, target: SqlTarget): string {
  const column = columnJson(name, target);
  if (column && FIXED_FIELDS.has(name)) return column;
  const property = member(target.columns.properties, name, target);
  return column ? `COALESCE(${property}, ${column})` : property;
}

function field(name: string, now: number, target: SqlTarget): string {
  const value = stored(name, target);
  const derivation = derivationOf(name);
  if (!derivation) return value;
  if ('changeOf' in derivation) {
    const { changeOf } = derivation;
    return `COALESCE(${value}, ${member(target.columns.changedAt, changeOf, target)},
      CASE WHEN ${stored(changeOf, target)} <> 'null' THEN ${stored('createdAt', target)} END)`;
  }
  const since = AS_INSTANT.ofJson(field(derivation.since, now, target));
  const elapsed = `${target.bind(String(now))}::numeric - ${since}`;
  return `COALESCE(${value}, to_jsonb(floor((${elapsed}) / ${derivation.unit})))`;
}

function step(json: string, segment: string | number, target: SqlTarget): string {
  // Unlike `->`, this reads the key "0" of an object, and finds nothing in a scalar.
  if (typeof segment === 'number') return `(${json} #> ${target.bind([`${segment}`])}::text[])`;
  if (segment !== 'length') return member(json, segment, target);
  return reusing(
    json,
    (value) => `CASE jsonb_typeof(${value}) WHEN 'array' THEN to_jsonb(jsonb_array_length(${value}))
      WHEN 'string' THEN to_jsonb(length(${textIn(value)})) ELSE ${value} -> 'length' END`,
  );
}

function walk(json: string, [segment, ...rest]: Segment[], target: SqlTarget): string {
  if (segment === undefined) return json;
  if (segment !== EACH) return walk(step(json, segment, target), rest, target);
  const found = walk('element.item', rest, target);
  const results = rest.includes(EACH)
    ? `jsonb_array_elements(${found})`
    : `unnest(ARRAY[${found}])`;
  return reusing(
    json,
    (value) => `CASE WHEN jsonb_typeof(${value}) = 'array' THEN (
      SELECT COALESCE(jsonb_agg(result.item ORDER BY element.place, result.place), '[]')
      FROM (SELECT * FROM jsonb_array_elements(${value}) WITH ORDINALITY) AS element (item, place),
        ${results} WITH ORDINALITY AS result (item, place)
      WHERE result.item IS NOT NULL) END`,
  );
}

/** A field's value as `jsonb`, which is NULL when the field is missing. */
export function fieldJson([name, ...rest]: Path, now: number, target: SqlTarget): string {
  return walk(field(name, now, target), rest, target);
}
