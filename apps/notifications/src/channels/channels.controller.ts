import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type Channel,
  type ChannelMessage,
  listChannelMessages,
  listChannels,
  type NewChannelMessage,
  notFound,
  type Page,
  type PageRequest,
  postChannelMessage,
  Refusal,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { DataSource } from 'typeorm';
import { readSizedPage } from '../inbox/sizes';
import { channelOf, decidePost, mayRead } from './channel-message';
import { ChannelMessageRow, toChannelMessage } from './channel-message.table';
import { readChannels } from './list-channels';

@Controller()
export class ChannelsController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly settings: Settings,
  ) {}

  @Answers(postChannelMessage)
  async post(
    action: Action<NewChannelMessage>,
  ): Promise<{ messageId: string; channelId: string } | Refusal> {
    const posted = await this.log.perform<ChannelMessage, ChannelMessage>(action, {
      contends: action.key,
      decide: async (time) => decidePost(action, time, this.settings.limits),
      recall: ({ detail }) => detail,
    });
    return posted instanceof Refusal
      ? posted
      : { messageId: posted.id, channelId: posted.channelId };
  }

  @Answers(listChannels)
  channels(request: PageRequest & { userId: string }): Promise<Page<Channel> | Refusal> {
    return readChannels(this.database, request);
  }

  @Answers(listChannelMessages)
  async list(
    request: PageRequest & { channelId: string; userId: string },
  ): Promise<Page<ChannelMessage> | Refusal> {
    const { workspaceId, userId } = request;
    const channelId = channelOf(request.channelId, userId);
    if (!mayRead(channelId, userId)) return notFound('channel', channelId);
    const query = this.database
      .createQueryBuilder(ChannelMessageRow, 'message')
      .where({ workspaceId, channelId });
    return readSizedPage(query, request, this.settings.limits, toChannelMessage);
  }
}
