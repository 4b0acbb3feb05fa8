import { type JsonObject, postChannelMessage } from '@playbus/contracts';
import { done, fail, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { choice, identifier, object, text } from '../fields/values';

export const channelMessage = defineStep({
  type: 'channel_message',
  summary: "Post to a channel: the first that a field names, or else the automation's own.",
  isOutput: true,
  fields: {
    content: text('The message.'),
    channelId: optional(identifier('A channel by name. It needs no creating.')),
    channelEntityRef: optional(identifier('The channel of this entity.')),
    channelType: optional(
      choice(
        ['personal_thread', 'proactive', 'subjectEntity'],
        "The owner's own channel for the first two, else that of the run's subject.",
      ),
    ),
    metadata: optional(object('Kept with the message.')),
  },
  labels: ['proactiveType', 'wakeAgent', 'agentType'],
  output: { status: '`sent`.', messageId: 'The message.', channelId: 'Its channel.' },
  check({ wakeAgent }, report) {
    if (wakeAgent)
      report('unsupported', ['wakeAgent'], 'A message cannot wake an agent. Add an agent step.');
  },
  performs: postChannelMessage,
  plan({ content, channelId, channelEntityRef, channelType, metadata }, { trigger, automation }) {
    const named = channelId ?? (channelEntityRef && `entity:${channelEntityRef}`);
    const subject = (trigger.payload as JsonObject | undefined)?.subjectId;
    if (!named && channelType === 'subjectEntity' && typeof subject !== 'string') {
      return fail('missing_value', 'The run has no subject, so there is no channel to post to.');
    }
    const typed =
      channelType === 'subjectEntity' ? `entity:${subject as string}` : channelType && 'personal';
    const channel = named ?? typed ?? `automation:${automation.id as string}`;
    return perform(postChannelMessage, { channelId: channel, content, metadata });
  },
  finish: ({ messageId, channelId }: { messageId: string; channelId: string }) =>
    done({ status: 'sent', messageId, channelId }),
  mock: ({ channelId = 'mock' }) => ({ messageId: 'mock', channelId }),
});
