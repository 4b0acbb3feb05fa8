import { formatPath } from '@playbus/contracts';
import type { JsonObject, Problem } from '@playbus/contracts';
import { compileValue, parseFilterObject } from '@playbus/expressions';
import { references, type Scope, spellPath } from '@playbus/expressions';
import type { ChangeTrigger } from './data-change';
import { explainChange } from './explain-change';
import { type FilterTest, filterTests, type MatchedEvent, scopeOf, shown } from './filter-tests';
import { nearMiss } from './near-miss';
import { checkPattern, isInterim, matchesPattern, WILDCARD } from './pattern';

export interface EventTrigger extends ChangeTrigger {
  eventPattern: string;
  /** Keys are dotted paths into the event's data. All must match. */
  filters?: JsonObject;
}

/** Synap emits these, and nothing here does. */
const LIFECYCLE = /^(entity|focus_session)\.(?:transition|signal)\./;
const FOR_LIFECYCLE = {
  entity: 'Use entity.update.completed, with a filter such as {"changed.status": true}.',
  focus_session: 'Use focus_session.stage_changed.completed or focus_session.close.completed.',
};

function noSuchEvent(pattern: string, hint: string): Problem[] {
  const message = `None of Playbus's own events matches "${pattern}".`;
  return [{ severity: 'warning', code: 'unknown_event_type', message, hint }];
}

function patternProblems(pattern: string): Problem[] {
  const problems = checkPattern(pattern);
  const subject = LIFECYCLE.exec(pattern)?.[1] as keyof typeof FOR_LIFECYCLE | undefined;
  if (subject && problems.length === 0) return noSuchEvent(pattern, FOR_LIFECYCLE[subject]);
  const meant = problems.length === 0 && nearMiss(pattern);
  return meant ? noSuchEvent(pattern, `Did you mean "${meant}"?`) : problems;
}

function nestedProperties({ eventPattern, filters = {} }: EventTrigger): Problem[] {
  if (!eventPattern.startsWith('entity.')) return [];
  return Object.keys(filters)
    .filter((key) => key.startsWith('properties.'))
    .map((key) => ({
      severity: 'warning',
      code: 'doubtful_filter',
      message: `An entity's properties are flat in its events, so "${key}" is missing there.`,
      hint: `Write "${key.slice('properties.'.length)}".`,
      path: formatPath(['filters', key]),
    }));
}

function filterProblems(filters: JsonObject): Problem[] {
  const { tree, problems } = parseFilterObject(filters);
  const unfilled = references(tree)
    .filter(({ role }) => role === 'value')
    .map(({ path, at }): Problem => ({
      severity: 'error',
      code: 'bad_filter',
      message: `A trigger's filter cannot read "${spellPath(path)}": no run has started yet.`,
      hint: 'Write the value itself, or test it in a condition step.',
      path: formatPath(['filters', ...at]),
    }));
  return [...problems.map((problem) => problem.toProblem(['filters'])), ...unfilled];
}

/** Paths are relative to the trigger. */
export function checkEventTrigger({ eventPattern, filters }: EventTrigger): Problem[] {
  return [
    ...patternProblems(eventPattern).map((problem) => ({ ...problem, path: 'eventPattern' })),
    ...filterProblems(filters ?? {}),
    ...nestedProperties({ eventPattern, filters }),
  ];
}

function explainPattern(pattern: string, type: string): string {
  const reason = `The type "${type}" does not match the pattern "${pattern}"`;
  const segments = type.split('.');
  const landed = [...segments.slice(0, -1), 'completed'].join('.');
  return isInterim(segments) && pattern.endsWith(WILDCARD) && matchesPattern(pattern, landed)
    ? `${reason}: a wildcard does not match ".${segments.at(-1)}".`
    : `${reason}.`;
}

function explainTest({ field, wants, subject }: FilterTest, scope: Scope): string {
  const [actual, wanted] = [subject, wants.value].map((side) => shown(compileValue(side)(scope)));
  return `The filter wants ${field} ${wants.operator} ${wanted}, but it is ${actual}.`;
}

/** What stops a trigger from firing for an event. Undefined if nothing does. */
export function explainMismatch(trigger: EventTrigger, event: MatchedEvent): string | undefined {
  const { eventPattern, filters } = trigger;
  // A change of another sort is better explained by `on` than by the pattern that it came to.
  const isChange = trigger.on && event.change && event.type.endsWith('.completed');
  if (!isChange && !matchesPattern(eventPattern, event.type))
    return explainPattern(eventPattern, event.type);
  const tests = filterTests(filters);
  if (!tests) return `The filters are not valid. ${filterProblems(filters ?? {})[0]?.message}`;
  const scope = scopeOf(event);
  const failed = tests.find((test) => !test.holds(scope));
  if (failed) return explainTest(failed, scope);
  return trigger.on && explainChange(trigger, scope);
}
