import {
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { ChannelMessageRow, projectChannelMessages } from './channels/channel-message.table';
import { ChannelsController } from './channels/channels.controller';
import { CreateNotifications1798880000000 } from './create-notifications.migration';
import { InboxController } from './inbox/inbox.controller';
import { NotificationRow, projectNotifications } from './inbox/notification.table';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'notifications',
      tables: [NotificationRow, ChannelMessageRow],
      migrations: [CreateNotifications1798880000000],
      projections: [projectNotifications, projectChannelMessages],
      controllers: [InboxController, ChannelsController],
      providers: [],
    },
    settings,
    options,
  );
}
