import type { Notification, Page } from '@playbus/contracts';
import type { Paging } from '../paging';
import { route, type Transport } from '../transport';

/** The caller's own. */
export class NotificationsRoutes {
  constructor(private readonly api: Transport) {}

  list(query?: { status?: 'all' | 'unread' } & Paging): Promise<Page<Notification>> {
    return this.api.page('/notifications', 'notifications', query);
  }

  markRead(id: string): Promise<Notification> {
    return this.api.post(route`/notifications/${id}/read`);
  }

  markAllRead(): Promise<{ marked: number }> {
    return this.api.post('/notifications/read');
  }
}
