import { Body, Controller, Param, Query } from '@nestjs/common';
import {
  type Channel,
  type ChannelMessage,
  type JsonObject,
  listChannelMessages,
  listChannels,
  postChannelMessage,
} from '@playbus/contracts';
import {
  type Listing,
  listing,
  ObjectField,
  PageQuery,
  TextField,
  WorkspaceDto,
} from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

class PostMessageDto extends WorkspaceDto {
  @TextField({ max: 10_000_000 })
  content!: string;

  @ObjectField({ optional: true })
  metadata?: JsonObject;
}

@Controller('channels')
export class ChannelsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', 'List the channels that the caller may read, the most recently used first')
  async channels(
    @Who() { workspaceId, actor }: Caller,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'channels', Channel>> {
    const request = { workspaceId, userId: actor.userId, ...page };
    return listing('channels', await this.services.ask(listChannels, request));
  }

  @Route('GET', ':id/messages', "List a channel's messages, newest first")
  async list(
    @Who() { workspaceId, actor }: Caller,
    @Param('id') channelId: string,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'messages', ChannelMessage>> {
    const request = { workspaceId, channelId, userId: actor.userId, ...page };
    return listing('messages', await this.services.ask(listChannelMessages, request));
  }

  @Route('POST', ':id/messages', 'Post a message to a channel')
  async post(
    @Who() caller: Caller,
    @Param('id') channelId: string,
    @Body() { content, metadata }: PostMessageDto,
  ): Promise<{ id: string; channelId: string }> {
    const posted = await this.services.perform(caller, postChannelMessage, {
      channelId,
      content,
      metadata,
    });
    return { id: posted.messageId, channelId: posted.channelId };
  }
}
