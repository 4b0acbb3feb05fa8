import { setTimeout as sleep } from 'node:timers/promises';
import { connectNats } from '@playbus/bus';
import { inletPrefix, type Proposal, stringifyJson } from '@playbus/contracts';
import type { NatsConnection } from 'nats';
import type { Answer } from '../../e2e/harness/api';
import { natsHeaders } from '../../e2e/harness/inlet';
import type { Installation } from './installation';
import type { Item, Plan } from './plan';

export interface Sent extends Item {
  /** When it was first tried, in epoch milliseconds. */
  at: number;
  acknowledged: boolean;
}

const BEAT_MS = 50;
const PROBE_EVERY_MS = 500;
const RETRY_MS = 500;
/** A client gives up on a paused gateway, and tries the other. */
const PATIENCE_MS = 5000;

function byInlet({ kind }: Item): boolean {
  return kind === 'inlet' || kind === 'inletprobe';
}

/** The users of the installation. As the docs tell them to, they repeat what got no answer. */
export class Load {
  readonly sent: Sent[] = [];
  /** Answers that are neither a success nor a request to try again. */
  readonly badAnswers: string[] = [];
  private underWay = 0;
  private probing = true;
  private stopped = false;

  private constructor(
    private readonly installation: Installation,
    private readonly nats: NatsConnection,
    private readonly workspaceId: string,
  ) {}

  static async connect(installation: Installation, workspaceId: string): Promise<Load> {
    return new Load(installation, await connectNats(installation.nats.url, 'load'), workspaceId);
  }

  /** How many requests are still to be acknowledged. */
  get unanswered(): number {
    return this.underWay;
  }

  /** Sends the plan's work at an even pace, however the installation fares. */
  async send({ items, durationMs }: Plan): Promise<void> {
    const start = Date.now();
    for (let next = 0; next < items.length; await sleep(BEAT_MS)) {
      const due = Math.ceil((items.length * (Date.now() - start)) / durationMs);
      this.submit(items.slice(next, due));
      next = due;
    }
  }

  async probe(): Promise<void> {
    for (let index = 0; this.probing; index++, await sleep(PROBE_EVERY_MS)) {
      const kinds = ['probe', 'inletprobe'] as const;
      this.submit(kinds.map((kind) => ({ id: `${kind}-${index}`, kind, lane: 0 })));
    }
  }

  stopProbing(): void {
    this.probing = false;
  }

  /** Rejects the proposals of lane 0, and approves the others. */
  async decide(): Promise<void> {
    const { api } = this.installation;
    for (; !this.stopped; await sleep(RETRY_MS)) {
      const listed = await this.attempt(api.get('/proposals?limit=500'));
      const pending = (listed?.body.proposals ?? []) as Proposal[];
      const idsOf = (rejected: boolean): string[] =>
        pending
          .filter(({ action }) => stringifyJson(action.args).includes('lane 0') === rejected)
          .map(({ id }) => id);
      for (const [verdict, ids] of Object.entries({ approve: idsOf(false), reject: idsOf(true) }))
        if (ids.length > 0) await this.attempt(api.post(`/proposals/${verdict}`, { ids }));
    }
  }

  /** An inlet's acknowledgement means only "queued", so a wipe has its publisher send again. */
  republish(): void {
    const queued = this.sent.filter(byInlet);
    void this.insist(async () => {
      const logged = await this.installation.sql<{ id: string }>(
        "SELECT subject_id AS id FROM log.events WHERE type LIKE 'load.inlet%'",
      );
      const safe = new Set(logged.map(({ id }) => id));
      for (const item of queued) if (!safe.has(item.id)) void this.insist(() => this.publish(item));
      return true;
    });
  }

  async stop(): Promise<void> {
    this.stopped = true;
    this.probing = false;
    await this.nats.close();
  }

  private submit(items: Item[]): void {
    const { api } = this.installation;
    const sent = items.map((item) => ({ ...item, at: Date.now(), acknowledged: false }));
    this.sent.push(...sent);
    const batch: Sent[] = [];
    for (const item of sent) {
      const { id, kind } = item;
      if (byInlet(item)) void this.insist(() => this.publish(item), [item]);
      else if (kind === 'entity') {
        const keyed = api.withHeaders({ 'idempotency-key': id });
        const entity = { id, profileSlug: 'crate', title: id };
        void this.insist(() => this.attempt(keyed.post('/entities', entity)), [item]);
      } else batch.push(item);
    }
    const events = batch.map(({ id, kind, lane }) => ({
      id,
      type: `load.${kind}`,
      subjectId: id,
      data: { lane },
    }));
    if (events.length > 0) void this.insist(() => this.attempt(api.post('/events', events)), batch);
  }

  private publish({ id, kind }: Item): Promise<unknown> {
    const subject = `${inletPrefix(this.workspaceId)}load.${kind}`;
    const headers = natsHeaders({ 'Playbus-Subject-Id': id });
    return this.nats.jetstream().publish(subject, '{}', { msgID: id, headers, timeout: 2000 });
  }

  private async attempt(request: Promise<Answer>): Promise<Answer | undefined> {
    const answer = await Promise.race([
      request.catch(() => undefined),
      sleep(PATIENCE_MS, undefined, { ref: false }),
    ]);
    if (!answer || answer.status < 300) return answer;
    if (answer.status !== 503 && answer.status !== 429)
      this.badAnswers.push(`${answer.status} ${answer.text}`);
    return undefined;
  }

  private async insist(send: () => Promise<unknown>, items: Sent[] = []): Promise<void> {
    this.underWay++;
    for (; !this.stopped; await sleep(RETRY_MS)) {
      if (!(await send().catch(() => undefined))) continue;
      for (const item of items) item.acknowledged = true;
      break;
    }
    this.underWay--;
  }
}
