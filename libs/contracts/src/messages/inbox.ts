// What the API asks about the inbox and channels, beside what it shares with steps.
import { defineRequest, defineVerb, type Page, type PageRequest } from '../request';

/** Of the actor's own user. */
export const markAllNotificationsRead = defineVerb<Record<string, never>, { marked: number }>(
  'notifications',
  'notification.mark_all_read',
  'notify',
);

export interface Channel {
  id: string;
  messages: number;
  lastMessageAt: string;
}

/** Those that `userId` may read, the most recently used first. */
export const listChannels = defineRequest<PageRequest & { userId: string }, Page<Channel>>(
  'notifications',
  'channel.list',
);
