import {
  type Entity,
  HOUR_MS,
  invalidField,
  type Launchable,
  type LaunchStop,
  Refusal,
  type Role,
  type RunStatus,
  type VerbInfo,
} from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import type { Runnable } from '@playbus/flow';

/** Whether a definition may be started outside its triggers. `role` is absent when a step asks. */
export function checkLaunchable(
  { target, status, automatic }: Launchable,
  role: Role | undefined,
): Refusal | undefined {
  const named = `The ${target.kind} "${target.name}"`;
  if (status === 'active') return undefined;
  if (status === 'draft') {
    if (role === 'admin' || role === 'developer') return undefined;
    const message = `${named} is a draft, which only a developer or an admin can start, by hand.`;
    return new Refusal(role ? 'forbidden' : 'conflict', 'definition_is_draft', message);
  }
  // Pausing stops a trigger, and a manual automation has none to stop.
  if (status === 'paused' && target.kind === 'automation' && !automatic && role) return undefined;
  return new Refusal(
    'conflict',
    `definition_is_${status}`,
    `${named} is ${status}, so it does not run.`,
  );
}

/** Runs started by steps may nest this deep, whatever they are. */
const MAX_NESTING = 10;

/** `callers` are the automations and playbooks of the runs above the one to be started. */
export function checkNesting(
  { target }: Launchable,
  callers: string[],
  maxRecursion: number,
): Refusal | undefined {
  if (callers.filter((id) => id === target.id).length >= maxRecursion) {
    const message = `"${target.name}" is already running ${maxRecursion} deep inside itself, which is its max_recursion.`;
    return new Refusal('forbidden', 'max_recursion', message);
  }
  if (callers.length < MAX_NESTING) return undefined;
  return new Refusal(
    'forbidden',
    'max_nesting',
    `Runs that steps start may nest ${MAX_NESTING} deep.`,
  );
}

/** `called` is how the refusal names the subject. */
export function checkSubjectKind(
  { subjectKind }: Runnable,
  { profileSlug }: Entity,
  called: string,
): Refusal | undefined {
  if (!subjectKind || kindKey(subjectKind) === kindKey(profileSlug)) return undefined;
  const message = `This playbook runs on the kind ${subjectKind}, and ${called} is of the kind ${profileSlug}.`;
  return invalidField('subjectId', 'wrong_subject_kind', message);
}

export function verbsAreOff(verbs: string[]): LaunchStop | undefined {
  if (verbs.length === 0) return undefined;
  const message = `Nothing ran: a policy rule has turned off ${verbs.join(', ')}, which this playbook uses.`;
  return { status: 'blocked', message, verbs };
}

/** `found` has what the workspace knows of each name, in order. */
export function verbsAreMissing(
  names: string[],
  found: (VerbInfo | undefined)[],
): LaunchStop | undefined {
  const verbs = names.filter((_, index) => !found[index]?.enabled);
  if (verbs.length === 0) return undefined;
  const faults = names.flatMap((name, index) => {
    const verb = found[index];
    if (!verb) return `there is no verb ${name}`;
    return verb.enabled ? [] : `${name}, of the capability "${verb.capability}", is not enabled`;
  });
  return { status: 'blocked', message: `Nothing ran: ${faults.join('; ')}.`, verbs };
}

const COOL_OFF_MS = HOUR_MS;

/** `last` is the playbook's latest run on the record. An edit since may have mended what failed. */
export function checkRecentFailure(
  last: { id: string; status: RunStatus; version: number; completedAt: Date | null },
  version: number,
  now: number,
): LaunchStop | undefined {
  const isRecent = last.completedAt && now - last.completedAt.getTime() < COOL_OFF_MS;
  if (last.status !== 'failed' || last.version !== version || !isRecent) return undefined;
  const message = `Nothing ran: the last run on this record, ${last.id}, failed within the hour. Retry that run, or launch with force.`;
  return { status: 'skipped', message };
}
