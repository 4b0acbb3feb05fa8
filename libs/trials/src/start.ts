// How test data starts a run: through the definition's triggers, or by hand.
import {
  type AutomaticTrigger,
  eventPayload,
  invalidField,
  type JsonObject,
  type LoggedEvent,
  type NewEvent,
  notFound,
  type RecordChange,
  Refusal,
  type TestData,
  WEBHOOK_RECEIVED,
} from '@playbus/contracts';
import { tickPayload } from '@playbus/firing';
import { type Checked, eventTrigger } from '@playbus/flow';
import { flatten, updateData } from '@playbus/records';
import { flowRecord } from '@playbus/steps';
import { explainMismatch, nextFires, TriggerIndex } from '@playbus/triggers';
import type { Records } from './records';

/** `missed` says why no trigger fired. Without a `trigger`, it is started by hand. */
export type Start = { missed: string } | { at: number; params: JsonObject; trigger?: JsonObject };

type Happening = Pick<NewEvent, 'type' | 'subjectId' | 'data'> & { change?: RecordChange };

const STARTS = ['event', 'change', 'webhook', 'tick', 'payload'] as const;

export async function startOf(
  data: TestData,
  { triggers }: Checked,
  records: Records,
  now: number,
  timezone: string,
): Promise<Start | Refusal> {
  const [first, second] = STARTS.filter((name) => data[name]);
  if (second)
    return invalidField(second, 'conflicting_fields', `Give "${first}" or "${second}", not both.`);
  if (!first || first === 'payload') return { at: now, params: data.params ?? {} };
  const automatic = triggers.filter((one) => one.type !== 'manual');
  if (first === 'tick') return tick(automatic, data, now, timezone);
  const time = new Date(now).toISOString();
  const happening = await happeningOf(data, records, time);
  if (happening instanceof Refusal) return happening;
  const event = { ...happening, data: happening.data ?? {}, time };
  const listening = automatic.filter(({ schedule }) => !schedule);
  const index = new TriggerIndex<AutomaticTrigger>();
  for (const trigger of listening) index.add(trigger, trigger);
  const [fired] = index.match(event);
  if (!fired) {
    const reasons = listening.flatMap((trigger) => explainMismatch(trigger, event) ?? []);
    return { missed: reasons.join(' ') || 'It has no trigger that an event fires.' };
  }
  const record = fired.on && (event.change?.after ?? event.change?.before);
  const payload = eventPayload({ ...event, actor: { kind: 'service' } } as unknown as LoggedEvent);
  return {
    at: now,
    params: { ...fired.params, ...data.params },
    trigger: eventTrigger(payload, record),
  };
}

function tick(triggers: AutomaticTrigger[], data: TestData, now: number, zone: string): Start {
  const { schedule, params } = triggers.find((one) => one.schedule) ?? {};
  if (!schedule) return { missed: 'It has no schedule.' };
  const { cron, timezone = zone } = schedule;
  const [at = now] = nextFires({ cron, timezone }, now - 1000, 1);
  const payload = tickPayload(at, cron, timezone);
  return { at, params: { ...params, ...data.params }, trigger: { payload } };
}

async function happeningOf(
  { event, webhook, change }: TestData,
  records: Records,
  time: string,
): Promise<Happening | Refusal> {
  if (webhook) {
    const { source, event: name = null, body: payload = null } = webhook;
    const scheme = /stripe/i.test(source) ? 'stripe' : 'hmac';
    const ids = { sourceId: 'mock', deliveryId: 'mock' };
    return {
      type: WEBHOOK_RECEIVED,
      data: { source: source.toLowerCase(), scheme, event: name, payload, ...ids },
    };
  }
  if (!change) return event as Happening;
  const { on, id, set: { title, ...properties } = {} } = change;
  const entity = await records.find(id);
  if (!entity) return notFound('entity', id);
  const about = { type: `entity.${on}.completed`, subjectId: id };
  if (on === 'delete') records.remove(id);
  if (on !== 'update')
    return {
      ...about,
      data: flatten(entity),
      change: on === 'create' ? { after: entity } : { before: entity },
    };
  const after = await records.update(
    { id, title: typeof title === 'string' ? title : undefined, properties },
    time,
  );
  if (after instanceof Refusal) return after;
  if (after === entity)
    return invalidField(
      'change.set',
      'invalid_field',
      'This changes nothing, so there is no event.',
    );
  return { ...about, data: updateData(entity, after), change: { before: entity, after } };
}

/** What a run that is started by hand reads as `trigger`. */
export async function triggerByHand(
  { payload, subjectId }: TestData,
  variables: JsonObject,
  records: Records,
  userId: string,
): Promise<JsonObject | Refusal> {
  const id = subjectId ?? payload?.entityId ?? payload?.subjectId;
  const subject = typeof id === 'string' ? await records.find(id) : undefined;
  if (subjectId !== undefined && !subject) return notFound('entity', subjectId);
  return {
    payload: { ...(payload ?? variables), ...(subjectId !== undefined && { subjectId }) },
    ...(subject && { record: flowRecord(subject) }),
    user_id: userId,
  };
}
