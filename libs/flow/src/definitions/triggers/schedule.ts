import type { AutomaticTrigger, PathSegments, Problem } from '@playbus/contracts';
import { checkSchedule } from '@playbus/triggers';
import { error, under } from '../problems';
import type { Timing, Unattended } from '../schema/triggers';
import { compileUnattended } from './control';

/** What one document's triggers are compiled with. */
export interface TriggerContext {
  /** Whether each user who opts in gets runs of their own. */
  personal: boolean;
  problems: Problem[];
}

export function isUserZone(timezone: unknown): boolean {
  return typeof timezone === 'string' && /^\s*\{\{\s*user\.timezone\s*\}\}\s*$/.test(timezone);
}

/** `cronAt` is where the expression stands, since each format has its own key for it. */
export function compileSchedule(
  written: Timing & Unattended & { cron: string },
  at: PathSegments,
  cronAt: PathSegments,
  { personal, problems }: TriggerContext,
): AutomaticTrigger {
  const { catch_up: catchUp = 'latest', overlap = 'allow' } = written;
  const cron = written.cron.trim().replace(/\s+/g, ' ');
  const followsUser = isUserZone(written.timezone) || (personal && written.timezone === undefined);
  const timezone = followsUser ? undefined : (written.timezone?.trim() ?? 'UTC');
  for (const problem of checkSchedule({ cron, timezone })) {
    const path = problem.path === 'cron' ? under(cronAt) : under(at, problem.path);
    problems.push({ ...problem, path });
  }
  if (followsUser && !personal) {
    const message = "Only a personal schedule can follow each user's time zone.";
    const hint = 'Name a zone, or set scope to personal.';
    problems.push(error('invalid_trigger', [...at, 'timezone'], message, hint));
  }
  if (overlap !== 'allow' && written.concurrency !== undefined) {
    const message = `"overlap: ${overlap}" allows one run at a time. Write that or concurrency, not both.`;
    problems.push(error('conflicting_fields', [...at, 'concurrency'], message));
  }
  return {
    type: 'schedule',
    eventPattern: '',
    schedule: { cron, timezone, catchUp, overlap },
    ...compileUnattended(written, at, problems),
  };
}
