import { Controller, Param, Query } from '@nestjs/common';
import {
  listNotifications,
  markAllNotificationsRead,
  markNotificationRead,
  type Notification,
} from '@playbus/contracts';
import { ChoiceField, type Listing, listing, PageQuery } from '../edge/dto';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';

class NotificationQuery extends PageQuery {
  @ChoiceField(['all', 'unread'], { optional: true })
  status?: 'all' | 'unread';
}

@Controller('notifications')
export class NotificationsController {
  constructor(private readonly services: Services) {}

  @Route('GET', '', "List the caller's own notifications, newest first")
  async list(
    @Who() { workspaceId, actor }: Caller,
    @Query() { status, page }: NotificationQuery,
  ): Promise<Listing<'notifications', Notification>> {
    const request = { workspaceId, userId: actor.userId, unread: status === 'unread', ...page };
    return listing('notifications', await this.services.ask(listNotifications, request));
  }

  @Route('POST', 'read', "Mark all of the caller's notifications as read")
  markAllRead(@Who() caller: Caller): Promise<{ marked: number }> {
    return this.services.perform(caller, markAllNotificationsRead, {});
  }

  @Route('POST', ':id/read', "Mark one of the caller's notifications as read")
  markRead(@Who() caller: Caller, @Param('id') id: string): Promise<Notification> {
    return this.services.perform(caller, markNotificationRead, { id });
  }
}
