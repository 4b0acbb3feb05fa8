import {
  type Action,
  type NewEvent,
  type NewNotification,
  notFound,
  type Notification,
  type Refusal,
} from '@playbus/contracts';
import type { Decision } from '@playbus/event-store';

// The detail of either event is the notification as it then stands.
export const CREATED = 'notification.created.completed';
export const READ = 'notification.read';
/** Has no detail, since nothing stands. */
export const WITHDRAWN = 'notification.withdrawn.completed';

export function streamOf(id: string): string {
  return `notification:${id}`;
}

export function decideNotify(
  { id, userId, runId }: { id: string; userId: string; runId?: string },
  { title, body, link, entityId }: NewNotification,
  time: string,
): Decision<Notification> {
  const detail = {
    id,
    userId,
    title,
    body,
    link: link ?? null,
    entityId: entityId ?? null,
    runId: runId ?? null,
    readAt: null,
    createdAt: time,
  };
  // Everyone in the workspace can read an event's data, so it holds nothing of the message.
  const data = { notificationId: id, userId };
  return {
    events: [{ stream: streamOf(id), version: 1, type: CREATED, subjectId: id, data, detail }],
    result: detail,
  };
}

export function decideMarkRead(
  notification: Notification | undefined,
  { actor, args: { id } }: Action<{ id: string }>,
  time: string,
): Decision<Notification> | Refusal {
  if (!notification || notification.userId !== actor.userId) return notFound('notification', id);
  if (notification.readAt) return { events: [], result: notification };
  const detail = { ...notification, readAt: time };
  return { events: [{ stream: streamOf(id), version: 2, type: READ, detail }], result: detail };
}

export function notificationWithdrawn({ id, userId }: Notification): NewEvent {
  const data = { notificationId: id, userId };
  return { stream: streamOf(id), version: 2, type: WITHDRAWN, subjectId: id, data };
}
