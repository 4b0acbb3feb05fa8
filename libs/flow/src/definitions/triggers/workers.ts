// Synap's workers: a playbook's own triggers, each known by a key.
import { type AutomaticTrigger, DATA_CHANGES, type JsonObject } from '@playbus/contracts';
import type { PathSegments, Worker } from '@playbus/contracts';
import { error } from '../problems';
import type { Fields } from '../schema/documents';
import type { Activator } from '../schema/triggers';
import { literalName, watching } from './events';
import { compileSchedule, type TriggerContext } from './schedule';

type Subject = NonNullable<Fields['subjectProfile']>;

/** The fields that only some kinds of worker have. The first of a kind's completes its key. */
const OWN_FIELDS = {
  created: ['unless', 'only'],
  enters_status: ['status', 'unless', 'only'],
  count: ['status', 'min', 'unless', 'only'],
  schedule: ['cron', 'timezone'],
  manual: [],
} satisfies Record<Activator['on'], (keyof Activator)[]>;

const NAMED_BY: Partial<Record<string, 'status' | 'cron'>> = {
  enters_status: 'status',
  count: 'status',
  schedule: 'cron',
};

export function workerKey({ on, status, cron }: Pick<Activator, 'on' | 'status' | 'cron'>): string {
  const name = on === 'schedule' ? cron?.trim().replace(/\s+/g, ' ') : status;
  return NAMED_BY[on] ? `${on}:${name}` : on;
}

/** The worker that a key stands for, if it is a key. */
export function readWorkerKey(key: string): Activator | undefined {
  if (key === 'created') return { on: key };
  const [, on, name] = /^(enters_status|count|schedule):(.+)$/s.exec(key) ?? [];
  return on ? ({ on, [NAMED_BY[on] as string]: name } as Activator) : undefined;
}

function quote(value: string | number | boolean): string {
  return typeof value === 'string' ? `'${value.replace(/[\\'{$]/g, '\\$&')}'` : String(value);
}

/** What a worker asks of a record, in its `new` or its `old` state. */
function tests(
  { status, only, unless }: Activator,
  { statusProperty = 'status' }: Subject,
  state: 'new' | 'old',
): string[] {
  const field = (name: string): string =>
    /^[a-z_]\w*$/i.test(name) ? `${state}.${name}` : `${state}[${quote(name)}]`;
  return [
    status !== undefined && `${field(statusProperty)} = ${quote(status)}`,
    only && `${field(only.property)} IN [${only.in.map(quote).join(', ')}]`,
    unless && `${field(unless.property)} IS NULL`,
  ].filter((test) => typeof test === 'string');
}

function watchingFor(written: Activator, subject: Subject, worker: Worker): AutomaticTrigger {
  const kind = subject.profileSlug.trim();
  const now = tests(written, subject, 'new').join(' AND ');
  const before = tests(written, subject, 'old');
  if (written.on === 'created') {
    const where = now ? { condition: now, every: true } : undefined;
    return { ...watching(kind, ['create']), where, worker };
  }
  if (written.on === 'enters_status') {
    const where = { condition: `${now} AND NOT (${before[0]})`, every: true };
    return { ...watching(kind, ['create', 'update']), where, worker };
  }
  // A record that leaves is counted too, since that is what lets the worker fire again.
  const where = { condition: `(${now}) OR (${before.join(' AND ')})`, every: true };
  const count = { kind, condition: now, min: written.min ?? 1 };
  return { ...watching(kind, DATA_CHANGES), where, worker: { ...worker, count } };
}

export function compileWorker(
  written: Activator,
  subject: Subject | undefined,
  at: PathSegments,
  context: TriggerContext,
): AutomaticTrigger[] {
  const { problems } = context;
  const { on, size, mode = 'propose', enabled = true, maxPendingApprovals = 20 } = written;
  const own: (keyof Activator)[] = OWN_FIELDS[on];
  for (const field of new Set(Object.values(OWN_FIELDS).flat())) {
    if (written[field] === undefined || own.includes(field)) continue;
    problems.push(error('invalid_field', [...at, field], `A worker on ${on} takes no ${field}.`));
  }
  const fitting = on === 'count' || on === 'schedule' ? 'per_moment' : 'per_thing';
  if (size && size !== fitting && on !== 'manual') {
    const message = `A worker on ${on} has the size ${fitting}.`;
    problems.push(error('invalid_field', [...at, 'size'], message, 'Leave size out.'));
  }
  const needed = NAMED_BY[on];
  if (needed && written[needed] === undefined) {
    problems.push(error('missing_field', [...at, needed], `A worker on ${on} needs ${needed}.`));
    return [];
  }
  if (on === 'manual') return [];
  const worker = { key: workerKey(written), mode, enabled, maxPending: maxPendingApprovals };
  if (on === 'schedule') {
    const timed = { ...written, cron: written.cron as string };
    return [{ ...compileSchedule(timed, at, [...at, 'cron'], context), worker }];
  }
  if (!subject) {
    const hint = 'Name the kind of entity in subjectProfile.profileSlug.';
    problems.push(error('missing_field', at, `A worker on ${on} needs a subject.`, hint));
    return [];
  }
  literalName(subject.profileSlug, ['subjectProfile', 'profileSlug'], problems);
  return [{ ...watchingFor(written, subject, worker), params: written.params as JsonObject }];
}
