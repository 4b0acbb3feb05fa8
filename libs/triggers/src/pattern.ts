import { OWN_SUBJECTS, OWN_VERBS, ownPrefix, type Problem } from '@playbus/contracts';
import { spellingFault } from './event-type';

export const WILDCARD = '*';

/** A change that is only asked for, is refused, or is about to be announced as `completed`. */
export const INTERIM_PHASES: readonly string[] = ['requested', 'denied', 'validated'];

/** Whether only a pattern that spells out this type's last segment can match it. */
export function isInterim(segments: readonly string[]): boolean {
  return INTERIM_PHASES.includes(segments.at(-1) ?? '') && ownPrefix(segments) !== undefined;
}

function patternFault(pattern: string): string | undefined {
  const fault = spellingFault(pattern);
  if (fault) return fault;
  if (pattern.includes('>')) return 'has no ">": a last "*" matches everything that follows';
  const isPartial = (segment: string): boolean => segment !== WILDCARD && segment.includes('*');
  return pattern.split('.').some(isPartial) ? 'can have "*" only as a whole segment' : undefined;
}

export function checkPattern(pattern: string): Problem[] {
  const fault = patternFault(pattern);
  if (!fault) return [];
  const hint = 'A pattern looks like "entity.create.completed", "order.*.paid" or "order.*".';
  return [{ severity: 'error', code: 'bad_pattern', message: `An event pattern ${fault}.`, hint }];
}

/** `*` matches one segment, and as the last segment one or more. */
export function matchesPattern(pattern: string, type: string): boolean {
  const wanted = pattern.split('.');
  const segments = type.split('.');
  const lengthFits =
    wanted.at(-1) === WILDCARD
      ? segments.length >= wanted.length && !isInterim(segments)
      : segments.length === wanted.length;
  return lengthFits && wanted.every((one, index) => one === WILDCARD || one === segments[index]);
}

/** A regular expression for the types that a pattern matches, in PostgreSQL and JavaScript. */
export function patternRegex(pattern: string): string {
  const wanted = pattern.split('.');
  const body = wanted
    .map((one) => (one === WILDCARD ? '[^.]+' : one.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')))
    .join('\\.');
  if (wanted.at(-1) !== WILDCARD) return `^${body}$`;
  const own = [...OWN_SUBJECTS, ...OWN_VERBS].join('|').replaceAll('.', '\\.');
  const interim = `(?:${own})\\.(?:.*\\.)?(?:${INTERIM_PHASES.join('|')})$`;
  return `^(?!${interim})${body}(?:\\..*)?$`;
}
