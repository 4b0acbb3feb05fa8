import { AddressPolicy } from '@playbus/outbound';
import {
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { ActivityController } from './activity/activity.controller';
import { ChannelMessageRow, projectChannelMessages } from './channels/channel-message.table';
import { ChannelsController } from './channels/channels.controller';
import { CreateNotifications1798880000000 } from './create-notifications.migration';
import { EventsController } from './events/events.controller';
import { InboxController } from './inbox/inbox.controller';
import { NotificationRow, projectNotifications } from './inbox/notification.table';
import { ForwardRow, projectForwards } from './notices/forward';
import { Forwarder } from './notices/forwarder';
import { Notices } from './notices/notices';
import { SendsController } from './sending/sends.controller';
import { UndoController } from './undo/undo.controller';
import { Deliverer } from './webhooks/deliverer';
import { DeliveryRow, projectDeliveries } from './webhooks/delivery';
import { Subscriptions } from './webhooks/subscriptions';
import { WebhooksController } from './webhooks/webhooks.controller';
import { retention } from './retention/retention.feature';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'notifications',
      consumer: 'notifications',
      tables: [NotificationRow, ChannelMessageRow, ForwardRow, DeliveryRow],
      migrations: [CreateNotifications1798880000000],
      projections: [
        projectNotifications,
        projectChannelMessages,
        projectForwards,
        projectDeliveries,
      ],
      features: [retention],
      controllers: [
        InboxController,
        ChannelsController,
        ActivityController,
        SendsController,
        WebhooksController,
        UndoController,
        EventsController,
      ],
      providers: [
        { provide: AddressPolicy, useValue: new AddressPolicy(settings.allowHosts) },
        Notices,
        Forwarder,
        Subscriptions,
        Deliverer,
      ],
    },
    settings,
    options,
  );
}
