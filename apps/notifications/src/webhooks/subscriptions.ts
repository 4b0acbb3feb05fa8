import { Injectable } from '@nestjs/common';
import { WEBHOOK_SET_STREAM, type WebhookSubscription } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { LRUCache } from 'lru-cache';
import { DataSource } from 'typeorm';
import { evolve, NO_SUBSCRIPTIONS, type SubscriptionSet } from './subscription';

/** Subscriptions are read from their stream. Their secrets are rows, so that deleting one ends it. */
@Injectable()
export class Subscriptions {
  private readonly known = new LRUCache<string, SubscriptionSet>({ max: 10_000 });

  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
  ) {}

  /** Never stale: it reads whatever the stream has gained. */
  async of(workspaceId: string): Promise<SubscriptionSet> {
    const known = this.known.get(workspaceId) ?? NO_SUBSCRIPTIONS;
    const set = evolve(
      known,
      await this.log.read<WebhookSubscription>(workspaceId, WEBHOOK_SET_STREAM, known.version),
    );
    this.known.set(workspaceId, set);
    return set;
  }

  async find(workspaceId: string, id: string): Promise<WebhookSubscription | undefined> {
    return (await this.of(workspaceId)).byId.get(id)?.subscription;
  }

  /** The first one stays. */
  async keepSecret(workspaceId: string, id: string, sealed: string): Promise<void> {
    await this.database.query(
      'INSERT INTO notifications.webhook_secrets VALUES ($1, $2, $3) ON CONFLICT DO NOTHING',
      [id, workspaceId, sealed],
    );
  }

  async sealedSecret(workspaceId: string, id: string): Promise<string | undefined> {
    const [row] = await this.database.query<{ sealed: string }[]>(
      'SELECT sealed FROM notifications.webhook_secrets WHERE id = $1 AND workspace_id = $2',
      [id, workspaceId],
    );
    return row?.sealed;
  }

  async forgetSecret(workspaceId: string, id: string): Promise<void> {
    await this.database.query(
      'DELETE FROM notifications.webhook_secrets WHERE id = $1 AND workspace_id = $2',
      [id, workspaceId],
    );
  }
}
