import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Pool } from 'undici';

// eslint-disable-next-line @typescript-eslint/no-explicit-any -- a job reaches into any answer
type Body = any;

const IN_FLIGHT = 64;
const BATCH = 1000;

/** Does `act` for each number below `count`, some at a time. */
export async function inLanes(
  count: number,
  act: (index: number) => Promise<unknown>,
  lanes = IN_FLIGHT,
): Promise<void> {
  let next = 0;
  const lane = async (): Promise<void> => {
    while (next < count) await act(next++);
  };
  await Promise.all(Array.from({ length: lanes }, lane));
}

export function times<Item>(count: number, make: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => make(index));
}

/** Calls the API in one workspace. It shares the cores with Playbus, so it does as little as it can. */
export class Driver {
  constructor(
    private readonly pool: Pool,
    private readonly headers: Record<string, string>,
    /** Answers every call with 200. */
    readonly sink: string,
  ) {}

  async inNewWorkspace(): Promise<Driver> {
    const { id } = await this.post('/workspaces', { name: `bench-${randomUUID()}` });
    return new Driver(this.pool, { ...this.headers, 'x-workspace-id': id }, this.sink);
  }

  async asNewMember(): Promise<Driver> {
    await this.post('/users', { role: 'member', handle: 'member', email: 'member@example.com' });
    const wish = { kind: 'person', scopes: ['hub-protocol.read'], userId: 'member' };
    const authorization = `Bearer ${(await this.post('/keys', wish)).key}`;
    return new Driver(this.pool, { ...this.headers, authorization }, this.sink);
  }

  get(path: string): Promise<Body> {
    return this.send(`/api/hub${path}`);
  }

  post(path: string, body: object | string = {}): Promise<Body> {
    return this.send(`/api/hub${path}`, typeof body === 'string' ? body : JSON.stringify(body));
  }

  /** Waits as told when Playbus is behind. */
  async send(path: string, body?: string, extra?: Record<string, string>): Promise<Body> {
    const method = body === undefined ? 'GET' : 'POST';
    const headers = { ...this.headers, 'content-type': 'application/json', ...extra };
    for (;;) {
      const answer = await this.pool.request({ method, path, headers, body });
      const text = await answer.body.text();
      if (answer.statusCode < 300) return JSON.parse(text);
      if (answer.statusCode !== 429)
        throw new Error(`${method} ${path}: ${text.slice(0, 500)}`, { cause: answer.statusCode });
      await sleep(Number(answer.headers['retry-after']) * 1000);
    }
  }

  /** Saves an active playbook, by default on events of the type `bench.sent`, and gives its id. */
  async playbook(steps: object[], rest: object = {}): Promise<string> {
    const trigger = { type: 'event', event_name: 'bench.sent' };
    const source = JSON.stringify({ name: randomUUID(), trigger, steps, ...rest });
    const { results, problems } = await this.post('/apply', { source });
    if (results[0]?.status !== 'active') throw new Error(JSON.stringify(problems));
    return results[0].id;
  }

  publish(data: object): Promise<unknown> {
    return this.post('/events', { type: 'bench.sent', data });
  }

  async publishBatches(count: number): Promise<void> {
    for (let sent = 0; sent < count; sent += BATCH) {
      const event = (index: number): object => ({ type: 'bench.sent', data: { n: sent + index } });
      await this.post('/events', times(Math.min(BATCH, count - sent), event));
    }
  }

  /** Resolves once `count` runs of the playbook have this status. Throws if one fails. */
  async runs(playbookId: string, count: number, status = 'completed'): Promise<void> {
    const list = (wanted: string): Promise<Body> =>
      this.get(`/runs?playbookId=${playbookId}&status=${wanted}&limit=1`);
    for (let pauseMs = 10; ; pauseMs = Math.min(pauseMs + 5, 100 + count / 1000)) {
      if ((await list(status)).total >= count) return;
      const [failed] = (await list('failed')).runs;
      if (failed) throw new Error(`A run failed: ${failed.error}`);
      await sleep(pauseMs);
    }
  }

  /** Resolves once a simulation, a replay or a rebuild has completed. */
  async completion(path: string): Promise<Body> {
    for (;;) {
      const job = await this.get(path);
      if (job.status === 'completed') return job;
      if (job.status !== 'running') throw new Error(`${path} is ${job.status}: ${job.error}`);
      await sleep(25);
    }
  }
}
