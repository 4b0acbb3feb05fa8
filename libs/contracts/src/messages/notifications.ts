import type { JsonObject } from '../json';
import { defineRequest, defineVerb, type Page, type PageRequest } from '../request';

export interface NewNotification {
  /** A user's id, handle or email. Defaults to the actor's user: for a run, its owner. */
  user?: string;
  title: string;
  body: string;
  link?: string;
  entityId?: string;
  /** Sends nothing if this user has had the same on this day, in UTC, also with `dedupe`. */
  dedupe?: boolean;
}

export interface Notified {
  id: string;
  userId: string;
  /** Then `id` is that of the earlier one. */
  suppressed?: true;
}

/** What two notifications share if `dedupe` keeps the second back. `time` is ISO 8601, in UTC. */
export function dedupeParts(
  userId: string,
  { title, body, entityId = '' }: NewNotification,
  time: string,
): string[] {
  return [userId, time.slice(0, 10), title, body, entityId];
}

export const notifyUser = defineVerb<NewNotification, Notified>(
  'notifications',
  'notification.create',
  'notify',
);

export interface Notification {
  id: string;
  userId: string;
  title: string;
  body: string;
  link: string | null;
  entityId: string | null;
  /** The run that sent it. */
  runId: string | null;
  readAt: string | null;
  createdAt: string;
}

export const listNotifications = defineRequest<
  PageRequest & { userId: string; unread?: boolean },
  Page<Notification>
>('notifications', 'notification.list');

/** Finds only the notifications of the actor's own user. */
export const markNotificationRead = defineVerb<{ id: string }, Notification>(
  'notifications',
  'notification.mark_read',
  'notify',
);

export interface ChannelMessage {
  id: string;
  channelId: string;
  content: string;
  metadata: JsonObject;
  /** In whose name it was posted. */
  userId: string | null;
  runId: string | null;
  createdAt: string;
}

/** `userId` is the reader, who is refused another user's personal channel. */
export const listChannelMessages = defineRequest<
  PageRequest & { channelId: string; userId: string },
  Page<ChannelMessage>
>('notifications', 'channel_message.list');
