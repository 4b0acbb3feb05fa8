import {
  DAY_MS,
  type FlowControl,
  type JsonObject,
  type PathSegments,
  type Problem,
} from '@playbus/contracts';
import type { TriggerOptions } from '@playbus/contracts';
import { parseExpression, ParseProblem, references, spellPath } from '@playbus/expressions';
import { A_DURATION, millisecondsOf } from '@playbus/steps';
import { readRate } from '../checks/guardrails';
import { error } from '../problems';
import type { Unattended } from '../schema/triggers';

/** The starting values and the flow control, which any trigger that fires by itself may have. */
export function compileUnattended(
  written: Unattended,
  at: PathSegments,
  problems: Problem[],
): Pick<TriggerOptions, 'params' | 'control'> {
  const control: FlowControl = {
    concurrency: concurrencyOf(written, [...at, 'concurrency'], problems),
    debounce: debounceOf(written, [...at, 'debounce'], problems),
    throttle: throttleOf(written, at, problems),
  };
  return {
    params: written.params as JsonObject | undefined,
    control: Object.values(control).some(Boolean) ? control : undefined,
  };
}

function concurrencyOf(
  { concurrency }: Unattended,
  at: PathSegments,
  problems: Problem[],
): FlowControl['concurrency'] {
  if (concurrency === undefined) return undefined;
  if (typeof concurrency === 'number') return { limit: concurrency };
  return { limit: concurrency.limit, key: readKey(concurrency.key, at, problems) };
}

function debounceOf(
  { debounce }: Unattended,
  at: PathSegments,
  problems: Problem[],
): FlowControl['debounce'] {
  if (debounce === undefined) return undefined;
  if (typeof debounce === 'string') return { periodMs: readPeriod(debounce, at, problems) };
  const { period, timeout, key } = debounce;
  const periodMs = readPeriod(period, [...at, 'period'], problems);
  const timeoutAt = [...at, 'timeout'];
  const timeoutMs = timeout === undefined ? undefined : readPeriod(timeout, timeoutAt, problems);
  if (timeoutMs && timeoutMs < periodMs) {
    const hint = 'timeout is the longest that the first event of a burst waits.';
    problems.push(error('invalid_field', timeoutAt, 'timeout is shorter than period.', hint));
  }
  return { periodMs, timeoutMs, key: readKey(key, at, problems) };
}

function throttleOf(
  { throttle, maxRunsPerDay }: Unattended,
  triggerAt: PathSegments,
  problems: Problem[],
): FlowControl['throttle'] {
  const at = [...triggerAt, 'throttle'];
  if (maxRunsPerDay !== undefined) {
    if (throttle !== undefined) {
      problems.push(error('conflicting_fields', at, 'Write maxRunsPerDay or throttle, not both.'));
    }
    return { limit: maxRunsPerDay, periodMs: DAY_MS, excess: 'skip' };
  }
  if (typeof throttle === 'object') {
    const { limit, period, key, excess = 'defer' } = throttle;
    const periodMs = readPeriod(period, [...at, 'period'], problems);
    return { limit, periodMs, key: readKey(key, at, problems), excess };
  }
  const rate = readRate(at, throttle, problems);
  if (rate?.count === 0) {
    problems.push(error('invalid_rate', at, 'A throttle of 0 lets nothing start.', 'Pause it.'));
  }
  return rate && { limit: rate.count, periodMs: rate.windowMs, excess: 'defer' };
}

function readPeriod(written: string, at: PathSegments, problems: Problem[]): number {
  const milliseconds = millisecondsOf(written);
  if (milliseconds > 0) return milliseconds;
  problems.push(error('invalid_field', at, `${String(at.at(-1))} must be ${A_DURATION}.`));
  return 0;
}

function readKey(
  key: string | undefined,
  parent: PathSegments,
  problems: Problem[],
): string | undefined {
  if (key === undefined) return undefined;
  const at = [...parent, 'key'];
  const tree = parseExpression(key);
  const hint = 'Write one expression, such as trigger.payload.data.customer or trigger.record.id.';
  if (tree instanceof ParseProblem) {
    problems.push({ hint, ...tree.toProblem(at) });
    return key;
  }
  const stray = references(tree).find(({ path }) => path[0] !== 'trigger');
  if (stray) {
    const message = `A key can read only trigger, not "${spellPath(stray.path)}".`;
    problems.push(error('invalid_key', at, message, hint));
  }
  return key;
}
