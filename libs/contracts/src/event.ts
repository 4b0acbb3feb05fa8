import type { Origin } from './actor';
import type { JsonObject } from './json';

/** The services that take events from the log. Each has one durable queue. */
export type Consumer = 'triggering' | 'execution' | 'notifications';

/** A fact, as its owner hands it to the log. */
export interface NewEvent<Detail = unknown> {
  /** `<noun>:<id>`, unique in the workspace. */
  stream: string;
  /** From 1, without gaps. Only one event ever holds a version of a stream. */
  version: number;
  type: string;
  subjectId?: string;
  /** What users see and triggers match. An event without `data` is its owner's alone. */
  data?: JsonObject;
  /** What the owner needs to rebuild its state. Never shown, never matched. */
  detail?: Detail;
  /** Hands the event, with its detail, to these services. Those with `data` also go to triggering. */
  deliverTo?: Consumer[];
}

export interface LoggedEvent<Detail = unknown> extends Origin {
  /** Unique in the log. It is no commit order: a later position may become visible first. */
  position: number;
  stream: string;
  version: number;
  type: string;
  subjectId?: string;
  data?: JsonObject;
  detail: Detail;
  /** ISO 8601, in UTC. */
  time: string;
  /** The version of the workspace's trigger set when the event was logged. */
  triggerSet: number;
}

/** An event as the API shows it. */
export interface EventView {
  id: string;
  type: string;
  subjectId: string | null;
  data: JsonObject;
  userId: string | null;
  timestamp: string;
  cause?: Origin['cause'];
  imported?: true;
}

/** An event as a flow reads it. */
export function eventPayload({ type, subjectId, data, actor, time }: LoggedEvent): JsonObject {
  return {
    eventType: type,
    subjectId: subjectId ?? null,
    data: data ?? {},
    userId: actor.userId ?? null,
    timestamp: time,
  };
}

/** An event that a consumer failed on again and again, or a message that the inlet refused. */
export interface DeadLetter {
  id: string;
  consumer: Consumer | 'inlet';
  eventId: string;
  eventType: string;
  error: string;
  /** What the inlet refused. `body` is the start of its `bytes`. */
  message?: { subject: string; headers: Record<string, string>; body: string; bytes: number };
  createdAt: string;
}

/** The stream whose version stamps every event of its workspace. */
export const TRIGGER_SET_STREAM = 'trigger-set';

/** Once a workspace has this stream, its public events go to notifications too. */
export const WEBHOOK_SET_STREAM = 'webhook-set';

const OUTSIDE = 'event:';

export type EventKey = Pick<NewEvent, 'stream' | 'version'>;

/** An outside event is a stream of its own, which is what makes a repeated id a duplicate. */
export function outsideEventKey(id: string): EventKey {
  return { stream: OUTSIDE + id, version: 1 };
}

export function eventId({ stream, version }: EventKey): string {
  return stream.startsWith(OUTSIDE) ? stream.slice(OUTSIDE.length) : `${stream}:${version}`;
}

/** Where the event with this id may be. An outside event comes first. */
export function eventKeys(id: string): EventKey[] {
  const [, stream, version] = /^(.+):(\d{1,9})$/.exec(id) ?? [];
  return [outsideEventKey(id), ...(stream ? [{ stream, version: Number(version) }] : [])];
}

/** First segments of Playbus's own event types, which outside events cannot use. */
export const OWN_SUBJECTS: readonly string[] = [
  'action',
  'automation',
  'channel_message',
  'constants',
  'definition',
  'entity',
  'entity_facet',
  'external_webhook',
  'focus_session',
  'message_template',
  'notification',
  'playbook',
  'playbus',
  'proposal',
  'relation',
  'run',
];

/**
 * The verbs outside `OWN_SUBJECTS` whose phases are events. What follows such a verb is Playbus's
 * own, while the rest of its subject, such as `email.received`, is free.
 */
export const OWN_VERBS: readonly string[] = [
  ...['agent', 'capability', 'guideline'].flatMap((kind) =>
    ['create', 'update', 'activate', 'pause', 'archive'].map((change) => `${kind}.${change}`),
  ),
  'agent.start',
  'agent_work.report',
  'agent_work.take',
  'capability.disable',
  'capability.enable',
  'capability.import',
  'claim.take',
  'definition.apply',
  'definition.create',
  'definition.restore',
  'definition.update',
  'email.send',
  'http.request',
  'opt_in.set',
  'question.ask',
  'session.complete',
  'slack.send',
  'sms.send',
  'state.set',
  'verb.call',
];

/** The subject or verb that makes a type, given by its segments, one of Playbus's own. */
export function ownPrefix(segments: readonly string[]): string | undefined {
  const [subject = '', action] = segments;
  if (OWN_SUBJECTS.includes(subject)) return subject;
  if (segments.length < 3) return undefined;
  const verb = `${subject}.${action}`;
  return OWN_VERBS.includes(verb) ? verb : undefined;
}

const RECORD_CHANGE = /^(entity|entity_facet|relation)\.\w+\.(validated|completed)$/;

/**
 * Whether a trigger or a wait may meet an event, which its run then shows. `privateTo` is the user
 * of a personal one. Records are everyone's, so their changes reach all, whoever made them.
 */
export function reaches({ actor, type }: LoggedEvent, privateTo: string | undefined): boolean {
  return actor.privateTo === undefined || actor.privateTo === privateTo || RECORD_CHANGE.test(type);
}
