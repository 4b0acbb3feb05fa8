import { type AutomaticTrigger, stringifyJson, type Trigger } from '@playbus/contracts';

const SHOWN = 3;

export function describeTrigger(trigger: Trigger): string {
  if (trigger.type === 'manual') {
    return trigger.buttonLabel ? `the button "${trigger.buttonLabel}"` : 'by hand';
  }
  const { type, eventPattern, filters = {}, schedule, on, worker } = trigger;
  if (worker) return `worker ${worker.key}`;
  if (schedule) return schedule.cron;
  if (on) return `${on.join(' or ')} of ${String(filters.profileSlug)}`;
  return type === 'webhook'
    ? `webhook ${String(filters.source ?? filters.sourceId)}`
    : eventPattern;
}

function condition({ type, filters = {}, where, worker }: AutomaticTrigger): string | undefined {
  if (type === 'data_change') return worker ? undefined : where?.condition;
  const own = Object.entries(filters).filter(
    ([key]) => type !== 'webhook' || !/^source(Id)?$/.test(key),
  );
  return own.length > 0 ? stringifyJson(Object.fromEntries(own)) : undefined;
}

export function triggerInFull(trigger: Trigger): string {
  if (trigger.type === 'manual') return describeTrigger(trigger);
  const { schedule, summary, worker, control = {} } = trigger;
  const where = condition(trigger);
  const notes = [
    summary,
    schedule && (schedule.timezone ?? "each user's time zone"),
    worker && (worker.enabled ? worker.mode : 'off'),
    ...Object.keys(control),
  ].filter(Boolean);
  const noted = notes.length > 0 ? ` (${notes.join(', ')})` : '';
  return describeTrigger(trigger) + (where ? ` where ${where}` : '') + noted;
}

/** The first instants of all the schedules together, on the clock of the earliest one's zone. */
export function upcoming(triggers: Trigger[]): string {
  const fires = triggers.flatMap((trigger) =>
    trigger.type === 'manual' || trigger.worker?.enabled === false
      ? []
      : (trigger.nextFires ?? []).map((at) => ({
          at: Date.parse(at),
          zone: trigger.nextFiresZone,
        })),
  );
  const [first] = fires.sort((one, other) => one.at - other.at);
  if (!first) return '';
  // Swedish writes dates as ISO 8601 does.
  const clock = new Intl.DateTimeFormat('sv-SE', {
    timeZone: first.zone,
    dateStyle: 'short',
    timeStyle: 'short',
  });
  const instants = [...new Set(fires.map(({ at }) => at))].slice(0, SHOWN);
  return `${instants.map((at) => clock.format(at)).join(', ')} (${first.zone})`;
}
