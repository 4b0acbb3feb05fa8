import { defineVerb } from '../request';

export interface NewNotification {
  /** A user's id, handle or email. Defaults to the actor's user: for a run, its owner. */
  user?: string;
  title: string;
  body: string;
  link?: string;
  entityId?: string;
}

export const notifyUser = defineVerb<NewNotification, { id: string; userId: string }>(
  'notifications',
  'notification.create',
  'notify',
);
