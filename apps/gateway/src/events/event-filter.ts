import type { EventFilter } from '@playbus/event-store';
import { checkPattern, patternRegex } from '@playbus/triggers';
import { toInstant } from '../edge/dto';
import type { Caller } from '../edge/route';
import { refuseProblems } from '../edge/validation';
import { seenBy } from '../runs/visibility';
import type { EventFilterQuery } from './event.dto';

export function toFilter(caller: Caller, query: EventFilterQuery): EventFilter {
  const { type, subjectType, subjectId, since, fromDate, until } = query;
  const problems = type ? checkPattern(type).filter(({ severity }) => severity === 'error') : [];
  refuseProblems(problems.map((problem) => ({ ...problem, path: 'type' })));
  const ofSubject = subjectType ? `^(?=${subjectType}(?:\\.|$))` : '';
  const typeRegex = ofSubject + (type ? patternRegex(type) : '') || undefined;
  return {
    ...seenBy(caller),
    typeRegex,
    subjectId,
    since: [since, fromDate]
      .flatMap((time) => toInstant(time) ?? [])
      .sort()
      .at(-1),
    until: toInstant(until),
  };
}
