import {
  type Json,
  type JsonObject,
  type RecordChange,
  storableText,
  stringifyJson,
} from '@playbus/contracts';
import { compileCondition, compileValue, EvaluationFailure, kindKey } from '@playbus/expressions';
import { type Expression, parseFilterObject, type Scope, spellPath } from '@playbus/expressions';

export interface MatchedEvent {
  type: string;
  data: JsonObject;
  /** ISO 8601. Derived fields count from here, so a replay matches as the first time did. */
  time: string;
  /** For an entity's event. Without it, no trigger on a change of data matches. */
  change?: RecordChange;
}

export type EventScope = Scope & Pick<MatchedEvent, 'change'>;

/** One operator on one key of a trigger's filters. */
export interface FilterTest {
  field: string;
  subject: Expression;
  /** What it asks of the field, for people. */
  wants: { operator: string; value: Expression };
  /** For an equality or `$in`: the values that let an event through. */
  accepts?: Json[];
  holds(scope: Scope): boolean;
  /** The field's value as the test sees it. */
  read(scope: Scope): Json | undefined;
}

const KIND = 'profileSlug';

function noNames(): undefined {
  return undefined;
}

export function scopeOf({ data, time, change }: MatchedEvent): EventScope {
  return { lookup: noNames, now: Date.parse(time), record: data, change };
}

/** A value, for an explanation. */
export function shown(value: Json | EvaluationFailure): string {
  if (value instanceof EvaluationFailure) return 'missing';
  const text = stringifyJson(value);
  return text.length > 200 ? `${storableText(text.slice(0, 200))}…` : text;
}

function asKind(value: Json): Json {
  if (Array.isArray(value)) return value.map(asKind);
  return typeof value === 'string' ? kindKey(value) : value;
}

function kindScope(scope: Scope): Scope {
  return { ...scope, record: { [KIND]: asKind(scope.record?.[KIND] ?? null) } };
}

export function filterTest(test: Expression): FilterTest {
  const negated = test.kind === 'not';
  const written = negated ? test.inner : test;
  if (written.kind !== 'compare' || written.left.kind !== 'path') {
    throw new Error('A filter object compares fields, and does nothing else.');
  }
  const { operator, left, right } = written;
  const field = spellPath(left.path);
  const isLookup = (operator === '=' || operator === 'in') && right.kind === 'literal';
  const isKind = isLookup && field === KIND;
  const value = isLookup && (isKind ? asKind(right.value) : right.value);
  const holds = compileCondition(
    isKind ? { ...written, right: { kind: 'literal', value } } : written,
  );
  // A list leaves out what is missing, where the bare path would make a failure of it.
  const read = compileValue({ kind: 'list', items: [left] });
  const view = isKind ? kindScope : (scope: Scope): Scope => scope;
  return {
    field,
    subject: left,
    wants: { operator: negated ? '!=' : operator, value: right },
    accepts: isLookup && !negated ? [value].flat() : undefined,
    holds: (scope: Scope): boolean => holds(view(scope)) === !negated,
    read: (scope: Scope): Json | undefined => {
      const found = read(view(scope));
      return found instanceof EvaluationFailure ? undefined : (found as Json[])[0];
    },
  };
}

/** Undefined for filters with problems, which match nothing. */
export function filterTests(filters: JsonObject | undefined): FilterTest[] | undefined {
  const { tree, problems } = parseFilterObject(filters ?? {});
  if (problems.length > 0) return undefined;
  return (tree.kind === 'and' ? tree.items : [tree]).map(filterTest);
}
