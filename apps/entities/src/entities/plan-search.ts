import { type Expression, fieldMatches, instantOf, propertyKeys } from '@playbus/expressions';
import type { DataSource } from 'typeorm';
import { matching, type Selection } from '../records/record-reader';
import { Parameters } from '../records/sql';
import { axisOf, magnitudeOf } from './magnitudes';
import { COLUMNS, type EntitySearch, selectEntities } from './select-entities';
import { containing, mayContain } from './text-search';

/** Up to this many entities are found sooner one by one than by a pass over a large kind. */
const SELECTIVE = 20_000;
const MAX_PROBES = 4;
/** A text is common if one in ten of this many newest entities has it. */
const SAMPLE = 1000;

/** Both ends are included, since magnitudes are rounded. */
interface Range {
  low: number;
  high: number;
}

/** By property, the range in which each entity that passes the filter has its value. */
function rangesOf(test: Expression, ranges = new Map<string, Range>()): Map<string, Range> {
  if (test.kind === 'and') for (const item of test.items) rangesOf(item, ranges);
  if (test.kind !== 'compare' || !/^[<>]/.test(test.operator)) return ranges;
  const mirrored = test.left.kind === 'literal';
  const [field, bound] = mirrored ? [test.right, test.left] : [test.left, test.right];
  if (field.kind !== 'path' || bound.kind !== 'literal') return ranges;
  const [property, nested] = propertyKeys(field.path, { columns: COLUMNS, bind: String }) ?? [];
  const magnitude = magnitudeOf(bound.value);
  if (property === undefined || nested !== undefined || magnitude === undefined) return ranges;
  const { low, high } = ranges.get(property) ?? { low: -Infinity, high: Infinity };
  const isUpper = test.operator.startsWith('<') !== mirrored;
  // Dates are exact, and `due < today` should not take in all that is due today.
  const gap = test.operator.length === 1 && instantOf(bound.value) !== undefined ? 1 : 0;
  return ranges.set(
    property,
    isUpper
      ? { low, high: Math.min(high, magnitude - gap) }
      : { low: Math.max(low, magnitude + gap), high },
  );
}

async function findsFew(
  database: DataSource,
  query: (parameters: Parameters) => string,
): Promise<boolean> {
  const parameters = new Parameters();
  const text = `${query(parameters)} OFFSET ${SELECTIVE} LIMIT 1`;
  return (await database.query<unknown[]>(text, parameters.values)).length === 0;
}

async function isCommon(
  database: DataSource,
  { workspaceId, kind }: EntitySearch,
  text: string,
): Promise<boolean> {
  const parameters = new Parameters();
  const rows = await database.query<unknown[]>(
    `SELECT FROM (
       SELECT title, description ${matching(selectEntities({ workspaceId, kind }), parameters)}
       ORDER BY created_at DESC LIMIT ${SAMPLE}
     ) AS record WHERE ${containing(text, parameters)} OFFSET ${SAMPLE / 10} LIMIT 1`,
    parameters.values,
  );
  return rows.length > 0;
}

/**
 * Selects as `selectEntities` does, by the quickest way. The planner can only guess how many
 * entities a test on a property lets through, so that is tried first.
 */
export async function planSearch(database: DataSource, search: EntitySearch): Promise<Selection> {
  const { workspaceId, kind, filter, asOf, text = '' } = search;
  const selection = selectEntities(search);
  if (asOf === undefined && [...text].length >= 3 && !(await isCommon(database, search, text))) {
    const where = (parameters: Parameters): string[] => [
      mayContain(text, parameters),
      ...selection.where(parameters),
    ];
    return { ...selection, where, sparse: true };
  }
  if (!filter || kind === undefined || asOf !== undefined) return selection;
  for (const [property, { low, high }] of [...rangesOf(filter.tree)].slice(0, MAX_PROBES)) {
    const axis = axisOf(workspaceId, kind, property);
    const within = ({ bind }: Parameters): string => `
      SELECT entity_id FROM entities.magnitudes WHERE axis = ${bind(axis)}
      AND magnitude BETWEEN ${bind(low)} AND ${bind(high)} ORDER BY magnitude`;
    if (!(await findsFew(database, within))) continue;
    const where = (parameters: Parameters): string[] => [
      `record.id = ANY(ARRAY(${within(parameters)}))`,
      ...selection.where(parameters),
    ];
    return { ...selection, where, sparse: true };
  }
  if (fieldMatches(filter.tree).length === 0) return selection;
  const sparse = await findsFew(
    database,
    (parameters) => `SELECT 1 ${matching(selection, parameters)}`,
  );
  return { ...selection, sparse };
}
