// How Synap writes conditions: text needs no quotes, and 5 and true equal "5" and "true".
import { type Json, stringifyJson } from '@playbus/contracts';
import { numberOf } from '../values/numbers';
import { parseExpression } from './parse';
import { ParseProblem } from './parse-problem';
import { children, compare, junction, literal, mapChildren, spellPath } from './tree';
import type { Expression, Node, Path } from './tree';

const ONE_TEST =
  /^(\s*[^\s=!<>(]+(?:\s*[=!]==?(?!=)|\s+(in|not-in|contains|contains-any)\s))([^]+)$/;
/** Whatever has one of these is an expression. */
const SYNTAX = /['"()[\]{}|<>=]|&&|\s(?:[-+*/%]|and|or)(?:\s|$)/i;
const ROOT = /^(?:trigger|steps|loop|automation)\./;

function readsClockOrStep(node: Expression): boolean {
  if (node.kind === 'path') return ROOT.test(spellPath(node.path));
  return node.kind === 'now' || node.kind === 'today' || children(node).some(readsClockOrStep);
}

function quoted(written: string): string {
  const words = written.trim();
  if (!words || ROOT.test(words)) return written;
  const tree = parseExpression(words);
  const isValue =
    !(tree instanceof ParseProblem) &&
    (tree.kind === 'literal' || tree.kind === 'path' || readsClockOrStep(tree));
  return isValue ? written : ` '${words.replaceAll('\\', '\\\\')}'`;
}

/** In a condition that is one test, quotes what is neither a value nor a name: `on-hold`. */
export function quoteBareText(condition: string): string {
  const [, head, membership, rest] = ONE_TEST.exec(condition) ?? [];
  if (!head || !rest || SYNTAX.test(rest)) return condition;
  return head + (membership ? rest.split(',') : [rest]).map(quoted).join();
}

/** The other value that prints the same. */
function twins(value: Json): Json[] {
  if (typeof value === 'object') return [];
  if (typeof value !== 'string') return [stringifyJson(value)];
  if (value === 'true' || value === 'false') return [value === 'true'];
  const number = numberOf(value);
  return number !== undefined && stringifyJson(number) === value ? [number] : [];
}

function asPrinted(test: Node<'compare'>): Expression {
  const { operator, left, right } = test;
  const subject = left.kind === 'placeholder' ? left.inner : left;
  if (right.kind !== 'literal' || subject.kind !== 'path') return test;
  const { value } = right;
  if (operator === 'in' && Array.isArray(value))
    return compare('in', left, literal([...value, ...value.flatMap(twins)]));
  // Ordering reads every decimal text, also "5.0".
  if (typeof value === 'number' || typeof value === 'bigint')
    return junction('and', [compare('>=', left, right), compare('<=', left, right)]);
  return junction('or', [test, ...twins(value).map((twin) => compare('=', left, literal(twin)))]);
}

/**
 * Rewrites each test of equality or membership, so that the one truth table gives Synap's answer.
 * A name on its right for which `isWord` holds is its own text, unless the scope has a value.
 */
export function withBareWords(tree: Expression, isWord: (path: Path) => boolean): Expression {
  const worded = (node: Expression): Expression => {
    if (node.kind === 'list') return { ...node, items: node.items.flatMap(member) };
    if (node.kind !== 'path' || !isWord(node.path)) return node;
    return { kind: 'pipe', name: 'default', input: node, args: [literal(spellPath(node.path))] };
  };
  const member = (node: Expression): Expression[] =>
    node.kind === 'literal' ? [node, ...twins(node.value).map(literal)] : [worded(node)];
  const node = mapChildren(tree, (child) => withBareWords(child, isWord));
  if (node.kind !== 'compare' || (node.operator !== '=' && node.operator !== 'in')) return node;
  return asPrinted({ ...node, right: worded(node.right) });
}
