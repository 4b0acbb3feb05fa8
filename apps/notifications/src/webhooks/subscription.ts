import { isIP } from 'node:net';
import {
  type Action,
  invalid,
  invalidField,
  type LoggedEvent,
  type NewEvent,
  type NewSubscription,
  Refusal,
  WEBHOOK_SET_STREAM,
  type WebhookSubscription,
} from '@playbus/contracts';
import type { Decision } from '@playbus/event-store';
import { type AddressPolicy, bareHost, portOf } from '@playbus/outbound';
import { checkPattern, matchesPattern } from '@playbus/triggers';

const SUBSCRIBED = 'playbus.webhook.subscribed';
export const DISABLED = 'playbus.webhook.disabled';
export const UNSUBSCRIBED = 'playbus.webhook.unsubscribed';

const MAX_SUBSCRIPTIONS = 100;

/** A workspace's subscriptions, oldest first, as of a version of their one stream. */
export interface SubscriptionSet {
  version: number;
  /** `since` is the position at which each was made. */
  byId: ReadonlyMap<string, { subscription: WebhookSubscription; since: number }>;
}

export const NO_SUBSCRIPTIONS: SubscriptionSet = { version: 0, byId: new Map() };

export function evolve(
  set: SubscriptionSet,
  events: LoggedEvent<WebhookSubscription>[],
): SubscriptionSet {
  const last = events.at(-1);
  if (!last) return set;
  const byId = new Map(set.byId);
  for (const { type, detail, position } of events) {
    if (type === UNSUBSCRIBED) byId.delete(detail.id);
    else byId.set(detail.id, { subscription: detail, since: position });
  }
  return { version: last.version, byId };
}

export function setChanged(
  set: SubscriptionSet,
  type: string,
  detail: WebhookSubscription,
): NewEvent {
  return { stream: WEBHOOK_SET_STREAM, version: set.version + 1, type, detail };
}

/** Positions, unlike replicas' clocks, put every event logged after a subscription after it. */
export function subscribersTo(set: SubscriptionSet, { type, position }: LoggedEvent): string[] {
  return [...set.byId.values()]
    .filter(({ subscription: { active, eventTypes }, since }) => {
      return active && position > since && eventTypes.some((one) => matchesPattern(one, type));
    })
    .map(({ subscription }) => subscription.id);
}

/** A name is checked at each connection instead, since what it resolves to can change. */
function checkUrl(text: string, policy: AddressPolicy): Refusal | undefined {
  const url = URL.parse(text);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) {
    const message = 'url must be an http or https URL, with no user or password.';
    return invalidField('url', 'invalid_url', message);
  }
  const host = bareHost(url);
  if (!isIP(host) || policy.allows(host, portOf(url), host)) return undefined;
  const message = `${url.host} is a private address. To allow it, add it to PLAYBUS_ALLOW_HOSTS.`;
  return invalidField('url', 'private_address', message);
}

export function decideSubscribe(
  set: SubscriptionSet,
  { key: id, args: { url, eventTypes } }: Action<NewSubscription>,
  createdAt: string,
  policy: AddressPolicy,
): Decision<WebhookSubscription> | Refusal {
  const problems = eventTypes.flatMap((pattern, index) =>
    checkPattern(pattern).map((problem) => ({ ...problem, path: `eventTypes[${index}]` })),
  );
  const refusal = problems.length > 0 ? invalid('bad_pattern', problems) : checkUrl(url, policy);
  if (refusal) return refusal;
  if (set.byId.size >= MAX_SUBSCRIPTIONS) {
    const message = `A workspace may have ${MAX_SUBSCRIPTIONS} webhook subscriptions. Delete one first.`;
    return new Refusal('conflict', 'too_many_webhooks', message);
  }
  const subscription = { id, url, eventTypes, active: true, createdAt };
  return { events: [setChanged(set, SUBSCRIBED, subscription)], result: subscription };
}
