import { createEntity, type Entity } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { instant } from '../fields/time';
import { user } from '../fields/user';
import { text } from '../fields/values';
import { mockEntity } from '../records';

export const createTask = defineStep({
  type: 'create_task',
  summary: 'Create an entity of the kind `task`, with `status: open`.',
  fields: {
    title: text('What is to be done.'),
    description: optional(text('More about it.')),
    assignee: optional(user('Who is to do it: a user, or a constant that holds one.')),
    due_date: optional(instant('By when, such as `{{ today + 2 }}`.')),
  },
  output: { status: '`created`.', id: 'The task.', title: 'Its title.' },
  performs: createEntity,
  plan({ title, description, assignee, due_date }) {
    const properties = {
      status: 'open',
      ...(assignee && { assignee }),
      ...(due_date && { due_date }),
    };
    return perform(createEntity, { profileSlug: 'task', title, description, properties });
  },
  finish: ({ entity: { id, title } }: { entity: Entity }) => done({ status: 'created', id, title }),
  mock: ({ title }) => ({ entity: mockEntity({ profileSlug: 'task', title }) }),
});
