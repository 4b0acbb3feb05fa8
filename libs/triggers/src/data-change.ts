import type { DataChange, Entity, JsonObject, Problem } from '@playbus/contracts';
import type { RecordChange, TriggerOptions } from '@playbus/contracts';
import { children, compileCondition, type Expression } from '@playbus/expressions';
import { parseExpression, ParseProblem, references, type Scope } from '@playbus/expressions';
import { spellPath } from '@playbus/expressions';
import { type EventScope, type FilterTest, filterTest } from './filter-tests';

export type ChangeTrigger = Pick<TriggerOptions, 'on' | 'where'>;

/** Why a change does not fire a trigger. */
export type ChangeMiss = 'other_change' | 'no_match' | 'matched_before';

export interface ChangeTest {
  /** The equalities that every match meets, for the index to hash on. */
  lookups: Pick<FilterTest, 'field' | 'accepts' | 'read'>[];
  miss(scope: EventScope): ChangeMiss | undefined;
}

export function changeOf({ before, after }: RecordChange): DataChange {
  return !after ? 'delete' : before ? 'update' : 'create';
}

function asRecord(entity: Entity | undefined): JsonObject | undefined {
  return entity as unknown as JsonObject | undefined;
}

/** A deleted record is read as it last was. */
export function recordScope({ lookup, now, change }: EventScope): Scope {
  const { before, after = before } = change ?? {};
  return { lookup, now, record: asRecord(after), old: asRecord(before) };
}

/** Whether a condition asks about the change itself, and so cannot be put to one state alone. */
function readsChange(node: Expression): boolean {
  if (node.kind === 'changed') return true;
  if (node.kind === 'path') return node.path[0] === 'old' && node.path.length > 1;
  return children(node).some(readsChange);
}

export function conjuncts(tree: Expression): Expression[] {
  return tree.kind === 'and' ? tree.items.flatMap(conjuncts) : [tree];
}

function lookupIn(test: Expression): ChangeTest['lookups'] {
  if (test.kind !== 'compare' || test.left.kind !== 'path' || test.right.kind !== 'literal') {
    return [];
  }
  const { field, accepts, read } = filterTest(test);
  // A list is equal only as a whole, and a kind is compared here just as it is spelt.
  const isWhole = Array.isArray(test.right.value) === (test.operator === 'in');
  if (!isWhole || field === 'profileSlug' || accepts?.some((one) => typeof one === 'object')) {
    return [];
  }
  return [{ field: `record ${field}`, accepts, read: (scope) => read(recordScope(scope)) }];
}

/** Undefined for a condition with problems, which matches nothing. */
export function changeTest({ on, where }: ChangeTrigger): ChangeTest | undefined {
  const tree = parseExpression(where?.condition ?? 'true');
  if (tree instanceof ParseProblem) return undefined;
  const condition = compileCondition(tree);
  const holds = (scope: Scope): boolean => condition(scope) === true;
  const mustStart = where && !where.every && !readsChange(tree);
  return {
    lookups: conjuncts(tree).flatMap(lookupIn),
    miss: (scope): ChangeMiss | undefined => {
      const { change, lookup } = scope;
      if (!change || (on && !on.includes(changeOf(change)))) return 'other_change';
      if (!holds(recordScope(scope))) return 'no_match';
      if (!mustStart || !change.before || !change.after) return undefined;
      // As of its own time, or `age_days >= 7` would always have been true already.
      const now = Date.parse(change.before.updatedAt);
      return holds({ lookup, now, record: asRecord(change.before) }) ? 'matched_before' : undefined;
    },
  };
}

/** The problems have no path. */
export function checkWhere(condition: string): Problem[] {
  const tree = parseExpression(condition);
  if (tree instanceof ParseProblem) return [tree.toProblem()];
  const unknowable = references(tree)
    .filter(({ role, path }) => role === 'value' || (path[0] === 'trigger' && path.length > 1))
    .map(({ path }): Problem => ({
      severity: 'error',
      code: 'bad_filter',
      message: `where cannot read "${spellPath(path)}": no run has started yet.`,
      hint: "Name the record's fields and write the values themselves, as in stage = 'won'.",
    }));
  return [...unknowable, ...unquotedWords(tree)];
}

/** `state = stuck` compares two fields, which is seldom what was meant. */
function unquotedWords(node: Expression): Problem[] {
  if (node.kind !== 'compare' || node.operator !== '=')
    return children(node).flatMap(unquotedWords);
  if (node.right.kind !== 'path' || node.right.path.length > 1) return [];
  const [word] = node.right.path;
  const message = `"${word}" has no quotes, so it is a field of the record.`;
  const hint = `For the text, write '${word}'. For the field, "new.${word}" says so.`;
  return [{ severity: 'warning', code: 'doubtful_filter', message, hint }];
}
