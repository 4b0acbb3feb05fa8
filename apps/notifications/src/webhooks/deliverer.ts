import { Injectable, type OnApplicationBootstrap, type OnModuleDestroy } from '@nestjs/common';
import {
  type ById,
  type LoggedEvent,
  Refusal,
  WEBHOOK_SECRET,
  WEBHOOK_SET_STREAM,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { AddressPolicy, guardedAgent } from '@playbus/outbound';
import { Vault } from '@playbus/vault';
import { DataSource } from 'typeorm';
import type { Agent } from 'undici';
import { nextAttemptAt } from '../attempts/backoff';
import { Lanes } from '../attempts/lanes';
import { describeAnswer, post, succeeded } from '../attempts/post';
import { advanced, type Progress, queued } from './delivery';
import { type Claimed, claimDeliveries, subscriptionsDue } from './delivery-queue';
import { signedRequest } from './signed-request';
import { DISABLED, setChanged, subscribersTo } from './subscription';
import { Subscriptions } from './subscriptions';

const SYSTEM = { kind: 'system' } as const;
const TIMEOUT_MS = 15_000;
const REQUESTS_AT_ONCE = 16;
const GONE = 410;

/** Queues events for the subscriptions that want them, and posts them until each is taken. */
@Injectable()
export class Deliverer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly agent: Agent;
  private lanes?: Lanes<ById>;

  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly subscriptions: Subscriptions,
    private readonly vault: Vault,
    policy: AddressPolicy,
  ) {
    this.agent = guardedAgent(policy);
  }

  onApplicationBootstrap(): void {
    this.lanes = new Lanes('deliver webhooks', {
      due: (): Promise<ById[]> => subscriptionsDue(this.database),
      advance: (subscription): Promise<boolean> => this.deliverSome(subscription),
    });
  }

  async onModuleDestroy(): Promise<void> {
    await this.lanes?.stop();
    await this.agent.destroy();
  }

  /** A repeat conflicts with the first, and so queues nothing. */
  async enqueue(event: LoggedEvent): Promise<void> {
    const { workspaceId, data } = event;
    if (!data) return;
    const wanting = subscribersTo(await this.subscriptions.of(workspaceId), event);
    await Promise.all(
      wanting.map(async (id) => {
        await this.log.append({ workspaceId, actor: SYSTEM, events: [queued(id, event)] });
        this.lanes?.wake({ workspaceId, id });
      }),
    );
  }

  private async deliverSome(lane: ById): Promise<boolean> {
    const { workspaceId, id } = lane;
    const claimed = await claimDeliveries(this.database, lane, REQUESTS_AT_ONCE);
    if (claimed.length === 0) return false;
    const [subscription, sealed] = await Promise.all([
      this.subscriptions.find(workspaceId, id),
      this.subscriptions.sealedSecret(workspaceId, id),
    ]);
    const endpoint = subscription?.active &&
      sealed && {
        url: subscription.url,
        secret: this.vault.open(workspaceId, WEBHOOK_SECRET, sealed),
      };
    await Promise.all(
      claimed.map(async (delivery) => {
        const progress: Progress = endpoint
          ? await this.attempt(lane, endpoint, delivery)
          : { status: 'failed', attempts: delivery.attempts, dueAt: null };
        await this.log.append({
          workspaceId,
          actor: SYSTEM,
          events: [advanced(delivery, progress)],
        });
      }),
    );
    return true;
  }

  private async attempt(
    lane: ById,
    { url, secret }: { url: string; secret: string },
    delivery: Claimed,
  ): Promise<Progress> {
    const event = await this.log.find(lane.workspaceId, delivery.event);
    const start = new Date();
    const answer = event
      ? await post(this.agent, {
          url,
          timeoutMs: TIMEOUT_MS,
          ...signedRequest(delivery.id, event, secret, start),
        })
      : new Refusal('not_found', 'event_not_found', 'The event is no longer in the log.');
    const [responseStatus, error] =
      answer instanceof Refusal
        ? [null, answer.message]
        : [answer.status, succeeded(answer) ? null : `The endpoint ${describeAnswer(answer)}`];
    const durationMs = Date.now() - start.getTime();
    const attempts = [
      ...delivery.attempts,
      { at: start.toISOString(), responseStatus, error, durationMs },
    ];
    if (error === null) return { status: 'delivered', attempts, dueAt: null };
    if (responseStatus === GONE) await this.disable(lane);
    const dueAt =
      responseStatus === GONE ? null : nextAttemptAt(attempts.length, answer.retryAfterMs);
    return { status: dueAt ? 'pending' : 'failed', attempts, dueAt };
  }

  private async disable({ workspaceId, id }: ById): Promise<void> {
    await this.log.execute(
      { workspaceId, actor: SYSTEM },
      {
        contends: WEBHOOK_SET_STREAM,
        decide: async () => {
          const set = await this.subscriptions.of(workspaceId);
          const found = set.byId.get(id)?.subscription;
          const events = found?.active
            ? [setChanged(set, DISABLED, { ...found, active: false })]
            : [];
          return { events, result: null };
        },
      },
    );
  }
}
