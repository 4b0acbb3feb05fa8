import { type Notified, notifyUser } from '@playbus/contracts';
import { done, perform, skip } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { user } from '../fields/user';
import { flag, identifier, text } from '../fields/values';

const DEFAULT_TITLE = 'Automation notification';

export const notification = defineStep({
  type: 'notification',
  summary: "Put a message in a user's inbox.",
  isOutput: true,
  fields: {
    title: optional(text(`Default: "${DEFAULT_TITLE}".`)),
    body: optional(text('The message. With neither this nor a title, the step is skipped.')),
    userId: optional(user("An id, a handle or an email address. Default: the run's owner.")),
    entityId: optional(identifier('The entity that it is about.')),
    dedupe: optional(flag('Send a user the same text about the same entity once a day (UTC).')),
  },
  aliases: { message: 'body' },
  labels: ['category', 'priority', 'groupKey'],
  output: {
    status: '`sent`, `skipped`, or `suppressed` by `dedupe`.',
    title: 'As sent.',
    body: 'As sent.',
  },
  performs: notifyUser,
  plan({ title, body = '', userId, entityId, dedupe }) {
    if (!title && !body) return skip({ status: 'skipped' });
    return perform(notifyUser, {
      user: userId,
      title: title || DEFAULT_TITLE,
      body,
      entityId,
      dedupe,
    });
  },
  finish: ({ suppressed }: Notified, { title, body = '' }) =>
    done({ status: suppressed ? 'suppressed' : 'sent', title: title || DEFAULT_TITLE, body }),
  mock: () => ({ id: 'mock', userId: 'mock' }),
});
