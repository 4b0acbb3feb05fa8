import { formatPath, type Json } from '@playbus/contracts';

/** The segment `[*]`: every item of a list. */
export const EACH = null;

export type Segment = string | number | typeof EACH;

/** A name, and the way into its value. */
export type Path = [string, ...Segment[]];

export type Ordering = '<' | '<=' | '>' | '>=';
export type Comparison = '=' | Ordering | 'in' | 'like';
export type Arithmetic = '+' | '-' | '*' | '/' | '%';

/**
 * Plain JSON data. `a != b` is `not(a = b)`, `a IS NULL` is `a = null`, and `contains` is `in`.
 * An `offset` counts characters from the start of the parsed text.
 */
export type Expression =
  | { kind: 'literal'; value: Json }
  | { kind: 'path'; path: Path; offset: number }
  /** `{{ inner }}` or `${inner}`. `at` leads to its text within a JSON value. */
  | { kind: 'placeholder'; inner: Expression; at?: (string | number)[] }
  /** Text with placeholders in it. Its literals are the author's own words. */
  | { kind: 'text'; parts: Expression[] }
  | { kind: 'list'; items: Expression[] }
  | { kind: 'object'; keys: string[]; items: Expression[] }
  | { kind: 'duration'; days: number }
  | { kind: 'now' | 'today' }
  | { kind: 'changed'; path: Path; offset: number }
  | { kind: 'not'; inner: Expression }
  | { kind: 'and' | 'or'; items: Expression[] }
  | { kind: 'compare'; operator: Comparison; left: Expression; right: Expression }
  | { kind: 'arithmetic'; operator: Arithmetic; left: Expression; right: Expression }
  | { kind: 'pipe'; name: string; input: Expression; args: Expression[] };

export type Node<Kind extends Expression['kind']> = Expression & { kind: Kind };

export function literal(value: Json): Expression {
  return { kind: 'literal', value };
}

export function not(inner: Expression): Expression {
  return { kind: 'not', inner };
}

export function compare(operator: Comparison, left: Expression, right: Expression): Expression {
  return { kind: 'compare', operator, left, right };
}

export function junction(kind: 'and' | 'or', items: Expression[]): Expression {
  return items.length === 1 && items[0] ? items[0] : { kind, items };
}

export function list(items: Expression[]): Expression {
  const values = items.flatMap((item) => (item.kind === 'literal' ? [item.value] : []));
  return values.length === items.length ? literal(values) : { kind: 'list', items };
}

/** A copy of a node in which `change` has replaced each direct child. */
export function mapChildren(
  node: Expression,
  change: (child: Expression) => Expression,
): Expression {
  if ('inner' in node) return { ...node, inner: change(node.inner) };
  if ('items' in node) return { ...node, items: node.items.map(change) };
  if ('parts' in node) return { ...node, parts: node.parts.map(change) };
  if ('left' in node) return { ...node, left: change(node.left), right: change(node.right) };
  if ('input' in node) return { ...node, input: change(node.input), args: node.args.map(change) };
  return node;
}

/** The direct children of a node, in the order in which they were written. */
export function children(node: Expression): Expression[] {
  if ('inner' in node) return [node.inner];
  if ('items' in node) return node.items;
  if ('parts' in node) return node.parts;
  if ('left' in node) return [node.left, node.right];
  return 'input' in node ? [node.input, ...node.args] : [];
}

/** The pieces of a template: literals and placeholders. */
export function partsOf(template: Expression): Expression[] {
  return template.kind === 'text' ? template.parts : [template];
}

/** Spells a path as a user would write it: `steps.find.deals[*].id`. */
export function spellPath(path: readonly Segment[]): string {
  const spelt = path.map((segment, index) => {
    if (segment === EACH) return '[*]';
    const alone = formatPath([segment]);
    return index === 0 || alone.startsWith('[') ? alone : `.${alone}`;
  });
  return spelt.join('');
}

/** Reads `lines.0.sku` as a path. */
export function dottedPath(key: string): Path {
  const [name = '', ...rest] = key.split('.');
  return [name, ...rest.map((part) => (/^(?:0|[1-9]\d{0,8})$/.test(part) ? Number(part) : part))];
}
