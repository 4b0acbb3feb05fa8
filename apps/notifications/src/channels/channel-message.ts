import {
  type Action,
  type ChannelMessage,
  invalidField,
  type Limits,
  type NewChannelMessage,
  type NewEvent,
  type Refusal,
} from '@playbus/contracts';
import type { Decision } from '@playbus/event-store';
import { checkSize } from '../inbox/sizes';

export const POSTED = 'channel_message.created.completed';
export const WITHDRAWN = 'channel_message.withdrawn.completed';

export const PERSONAL = 'user:';
/** Room for `entity:` and the longest id. */
const MAX_CHANNEL_ID = 250;

export function channelOf(channelId: string, userId: string | undefined): string {
  return channelId === 'personal' ? PERSONAL + userId : channelId;
}

/** Without a user: whether everyone in the workspace may read the channel. */
export function mayRead(channelId: string, userId?: string): boolean {
  return !channelId.startsWith(PERSONAL) || channelId.slice(PERSONAL.length) === userId;
}

function check(
  { channelId, content, metadata }: NewChannelMessage,
  limits: Limits,
): Refusal | undefined {
  if (channelId.trim() === '' || channelId.length > MAX_CHANNEL_ID) {
    return invalidField(
      'channelId',
      'invalid_field',
      `channelId must be text of 1 to ${MAX_CHANNEL_ID} characters.`,
    );
  }
  if (content.trim() === '') return invalidField('content', 'invalid_field', 'content is empty.');
  return checkSize('message', { content, metadata }, limits);
}

export function decidePost(
  { key: id, actor, cause, args }: Action<NewChannelMessage>,
  time: string,
  limits: Limits,
): Decision<ChannelMessage> | Refusal {
  const refusal = check(args, limits);
  if (refusal) return refusal;
  const { content, metadata = {} } = args;
  const channelId = channelOf(args.channelId, actor.userId);
  const detail = {
    id,
    channelId,
    content,
    metadata,
    userId: actor.userId ?? null,
    runId: cause?.runId ?? null,
    createdAt: time,
  };
  const data = { messageId: id, channelId, ...(mayRead(channelId) && { content, metadata }) };
  return {
    events: [
      { stream: `channel-message:${id}`, version: 1, type: POSTED, subjectId: id, data, detail },
    ],
    result: detail,
  };
}

export function messageWithdrawn({ id, channelId }: ChannelMessage): NewEvent {
  const data = { messageId: id, channelId };
  return { stream: `channel-message:${id}`, version: 2, type: WITHDRAWN, subjectId: id, data };
}
