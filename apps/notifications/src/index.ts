import {
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { CreateNotifications1798880000000 } from './create-notifications.migration';
import { InboxController } from './inbox/inbox.controller';
import { NotificationRow, projectNotifications } from './inbox/notification.table';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'notifications',
      tables: [NotificationRow],
      migrations: [CreateNotifications1798880000000],
      projections: [projectNotifications],
      controllers: [InboxController],
      providers: [],
    },
    settings,
    options,
  );
}
