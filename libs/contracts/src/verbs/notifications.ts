import type { JsonObject } from '../json';
import { defineVerb } from '../request';

export interface NewChannelMessage {
  /**
   * A channel needs no creating. Steps name them: as the author wrote it, or `entity:<id>`,
   * `automation:<id>`, or `personal`, which is the channel of the actor's user.
   */
  channelId: string;
  content: string;
  metadata?: JsonObject;
}

/** The result names the channel in full: `personal` comes back as `user:<id>`. */
export const postChannelMessage = defineVerb<
  NewChannelMessage,
  { messageId: string; channelId: string }
>('notifications', 'channel_message.create', 'notify');
