import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { countRefusedWebhook, Refusal } from '@playbus/contracts';
import { LRUCache } from 'lru-cache';

const COUNT_TIMEOUT_MS = 2000;

/** Limits the webhooks that fail verification, by address. Those that pass never come here. */
@Injectable()
export class RefusalLimit {
  /** So that a flood costs governance nothing for the rest of its minute. */
  private readonly limited = new LRUCache<string, Refusal>({ max: 10_000 });

  constructor(private readonly bus: Bus) {}

  async count(from: string): Promise<Refusal | undefined> {
    const known = this.limited.get(from);
    if (known) return known;
    // The webhook is refused either way, so an outage need not change the answer.
    const answer = await this.bus
      .ask(countRefusedWebhook, { from }, COUNT_TIMEOUT_MS)
      .catch(() => undefined);
    if (!(answer instanceof Refusal)) return undefined;
    this.limited.set(from, answer, { ttl: answer.retryAfterMs || 1 });
    return answer;
  }
}
