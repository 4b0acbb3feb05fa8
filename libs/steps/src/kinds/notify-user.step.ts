import { notifyUser as createNotification } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { user } from '../fields/user';
import { text } from '../fields/values';

export const notifyUser = defineStep({
  type: 'notify_user',
  summary: "Put a message, with a link if you like, in a user's inbox.",
  fields: {
    user_id: optional(
      user(
        "An id, a handle, an email address, or a constant that holds one. Default: the run's owner.",
      ),
    ),
    title: optional(text('Default: "Notification".')),
    body: optional(text('The message.')),
    link: optional(text('Where it leads.', 'url')),
  },
  aliases: { recipient: 'user_id', message: 'body' },
  output: { status: '`sent`.', id: 'The notification.', userId: 'Who got it.' },
  check({ title, body }, report) {
    if (title !== undefined || body !== undefined) return;
    report('missing_field', ['body'], 'A notification needs a "body" or a "title".');
  },
  performs: createNotification,
  plan: ({ user_id, title, body = '', link }) =>
    perform(createNotification, { user: user_id, title: title || 'Notification', body, link }),
  finish: ({ id, userId }: { id: string; userId: string }) => done({ status: 'sent', id, userId }),
  mock: () => ({ id: 'mock', userId: 'mock' }),
});
