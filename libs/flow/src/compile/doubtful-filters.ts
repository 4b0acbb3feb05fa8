// Filters that are legal, but most likely match nothing.
import { children, type Expression } from '@playbus/expressions';
import type { Names } from './names';
import type { Fault } from './step-references';

export function doubtsAbout(filter: Expression, names: Names): Fault[] {
  if (filter.kind === 'placeholder') return [];
  if (filter.kind !== 'compare' || filter.operator !== '=')
    return children(filter).flatMap((child) => doubtsAbout(child, names));
  const { left, right } = filter;
  const date = left.kind === 'path' && /^(.+)_within$/.exec(left.path[0]);
  if (date && right.kind === 'literal' && /^\d+_[a-z]+$/.test(right.value as string)) {
    const hint = `Write "${date[1]} >= today AND ${date[1]} <= today + ${right.value as string}".`;
    return [
      ['doubtful_filter', `"${date[0]}" is read as a property, not as a span of time.`, hint],
    ];
  }
  if (right.kind !== 'path' || right.path.length > 1 || !names.isUnknown(right.path)) return [];
  const [word] = right.path;
  const hint = `For the text, write '${word}'. For the field, "properties.${word}" says so.`;
  return [['doubtful_filter', `"${word}" has no quotes, so it is a field or a constant.`, hint]];
}
