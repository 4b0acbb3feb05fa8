import { Body, Controller, Param, Query } from '@nestjs/common';
import {
  type ChannelMessage,
  type JsonObject,
  listChannelMessages,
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

@Controller('channels/:id/messages')
export class ChannelsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', "List a channel's messages, newest first")
  async list(
    @Who() { workspaceId, actor }: Caller,
    @Param('id') channelId: string,
    @Query() { page }: PageQuery,
  ): Promise<Listing<'messages', ChannelMessage>> {
    const request = { workspaceId, channelId, userId: actor.userId, ...page };
    return listing('messages', await this.services.ask(listChannelMessages, request));
  }

  @Route('POST', '', 'Post a message to a channel')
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
