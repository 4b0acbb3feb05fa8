import { awaitEvent, type JsonObject } from '@playbus/contracts';
import { instantOf } from '@playbus/expressions';
import { checkPattern } from '@playbus/triggers';
import { done, fail, perform } from '../decision';
import { defineStep } from '../define-step';
import { filter } from '../fields/expressions';
import { hasPlaceholder, optional } from '../fields/field';
import { duration, instant, isoTime, millisecondsOf } from '../fields/time';
import { identifier } from '../fields/values';

function deadline(startedAt: number, length?: string): number | undefined {
  return length === undefined ? undefined : startedAt + millisecondsOf(length);
}

export const wait = defineStep({
  type: 'wait',
  summary: 'Wait for a while, until an instant, or for an event.',
  keyword: 'wait',
  steers: true,
  fields: {
    duration: optional(duration('How long.')),
    until: optional(instant('Until when. Without a zone it is in UTC.')),
    event: optional(identifier('The pattern of the event to wait for.')),
    where: optional(filter("What the event's data must match. It can also read `subjectId`.")),
    timeout: optional(
      duration('How long to wait for the event. The flow then goes on without it.'),
    ),
  },
  output: {
    event: '`{eventType, subjectId, data, userId, timestamp}`, or null.',
    timed_out: 'Whether the event failed to come.',
  },
  check(source, report) {
    const given = ['duration', 'until', 'event'].filter((name) => source[name] !== undefined);
    if (given.length !== 1) {
      report('invalid_field', [], 'A wait takes exactly one of "duration", "until" and "event".');
    }
    const { event } = source;
    for (const name of event === undefined ? ['where', 'timeout'] : []) {
      if (source[name] !== undefined)
        report('invalid_field', [name], `"${name}" goes with "event".`);
    }
    if (typeof event !== 'string' || hasPlaceholder(event)) return;
    for (const { code, message, hint } of checkPattern(event))
      report(code, ['event'], message, hint);
  },
  performs: awaitEvent,
  plan({ duration, until, event, where, timeout }, situation) {
    const { startedAt } = situation;
    if (event === undefined) {
      return { type: 'wait', until: deadline(startedAt, duration) ?? instantOf(until) };
    }
    const [problem] = checkPattern(event);
    if (problem) return fail(problem.code, problem.message);
    const end = deadline(startedAt, timeout);
    return perform(awaitEvent, {
      pattern: event,
      where,
      since: isoTime(situation.since),
      until: end === undefined ? undefined : isoTime(end),
    });
  },
  finish: (_registered, { timeout }, { startedAt }) => ({
    type: 'wait',
    until: deadline(startedAt, timeout),
  }),
  signal(event, input) {
    if (input.event === undefined) return undefined;
    const time = instantOf((event as JsonObject).timestamp);
    // One event must not satisfy this wait and then the next, or this one again after a jump.
    return { ...done({ event, timed_out: false }), seenUntil: time && time + 1 };
  },
  expire: ({ event }) => done({ event: null, timed_out: event !== undefined }),
  mock: () => null,
});
