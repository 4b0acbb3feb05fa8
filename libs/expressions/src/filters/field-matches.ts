import { references } from '../syntax/references';
import type { Expression, Path } from '../syntax/tree';

/** `field = value` or `field IN value`, which every record that passes a filter satisfies. */
export interface FieldMatch {
  field: Path;
  operator: '=' | 'in';
  /** With its braces taken off: for `{{ step1.deals[*].contact_id }}` this is a `path`. */
  value: Expression;
}

function unwrapped(node: Expression): Expression {
  return node.kind === 'placeholder' ? node.inner : node;
}

/** The ties and lookups of a filter. A test under OR or NOT is none, nor is one of two fields. */
export function fieldMatches(filter: Expression): FieldMatch[] {
  if (filter.kind === 'and') return filter.items.flatMap(fieldMatches);
  if (filter.kind !== 'compare') return [];
  const { operator, left, right } = filter;
  if (operator !== '=' && operator !== 'in') return [];
  const [field, value] = left.kind === 'path' ? [left, right] : [right, left];
  if (field.kind !== 'path' || references(value).some(({ role }) => role !== 'value')) return [];
  return [{ field: field.path, operator, value: unwrapped(value) }];
}
