import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Action,
  dedupeParts,
  findUser,
  invalidField,
  listNotifications,
  markAllNotificationsRead,
  markNotificationRead,
  type NewNotification,
  type Notification,
  type Notified,
  notifyUser,
  type Page,
  type PageRequest,
  Refusal,
} from '@playbus/contracts';
import { derivedId, EventLog } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { DataSource, IsNull } from 'typeorm';
import { checkSize, readSizedPage } from './sizes';
import { decideMarkRead, decideNotify, streamOf } from './notification';
import { NotificationRow, toNotification } from './notification.table';

const MARKED_AT_ONCE = 100;

@Controller()
export class InboxController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly bus: Bus,
    private readonly settings: Settings,
  ) {}

  @Answers(notifyUser)
  notify(action: Action<NewNotification>): Promise<Notified | Refusal> {
    const { workspaceId, key, cause, args } = action;
    return this.log.perform<Notified, Notification>(action, {
      contends: streamOf(key),
      decide: async (time) => {
        const userId =
          checkSize('notification', args, this.settings.limits) ?? (await this.recipient(action));
        if (userId instanceof Refusal) return userId;
        // Two that are the same have one stream, so only one of them can be its first event.
        const id = args.dedupe ? derivedId(workspaceId, ...dedupeParts(userId, args, time)) : key;
        if (args.dedupe && (await this.log.last(workspaceId, streamOf(id))))
          return { events: [], result: { id, userId, suppressed: true } };
        const { events } = decideNotify({ id, userId, runId: cause?.runId }, args, time);
        return { events, result: { id, userId } };
      },
      recall: ({ detail: { id, userId } }) => ({ id, userId }),
    });
  }

  @Answers(markNotificationRead)
  markRead(action: Action<{ id: string }>): Promise<Notification | Refusal> {
    const stream = streamOf(action.args.id);
    return this.log.perform<Notification, Notification>(action, {
      contends: stream,
      decide: async (time) => {
        const last = await this.log.last<Notification>(action.workspaceId, stream);
        return decideMarkRead(last?.detail, action, time);
      },
      recall: ({ detail }) => detail,
    });
  }

  @Answers(markAllNotificationsRead)
  async markAllRead(action: Action<Record<string, never>>): Promise<{ marked: number }> {
    const { workspaceId, actor, key } = action;
    const unread = await this.database.manager.find(NotificationRow, {
      select: { id: true, workspaceId: true },
      where: { workspaceId, userId: actor.userId ?? '', readAt: IsNull() },
    });
    for (let start = 0; start < unread.length; start += MARKED_AT_ONCE) {
      const some = unread.slice(start, start + MARKED_AT_ONCE);
      await Promise.all(
        some.map(({ id }) =>
          this.markRead({ workspaceId, actor, key: derivedId(key, id), args: { id } }),
        ),
      );
    }
    return { marked: unread.length };
  }

  @Answers(listNotifications)
  list({
    workspaceId,
    userId,
    unread,
    ...page
  }: PageRequest & { userId: string; unread?: boolean }): Promise<Page<Notification> | Refusal> {
    const query = this.database
      .createQueryBuilder(NotificationRow, 'notification')
      .where({ workspaceId, userId, ...(unread && { readAt: IsNull() }) });
    return readSizedPage(query, page, this.settings.limits, toNotification);
  }

  private async recipient({
    workspaceId,
    actor,
    args,
  }: Action<NewNotification>): Promise<string | Refusal> {
    if (args.user === undefined) {
      return actor.userId ?? invalidField('user', 'missing_field', 'user is required.');
    }
    const user = await this.bus.ask(findUser, { workspaceId, user: args.user });
    return user instanceof Refusal ? user : user.id;
  }
}
