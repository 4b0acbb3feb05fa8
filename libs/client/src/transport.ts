import {
  isJsonObject,
  type Json,
  type Page,
  parseJsonOr,
  type Problem,
  stringifyJson,
} from '@playbus/contracts';
import { PlaybusError } from './playbus-error';
import { Proposed } from './proposed';
import type { List } from './shapes';

export interface Connection {
  /** Where the gateway listens, without `/api/hub`. */
  url: string;
  /** Left out by the console, whose browser sends the cookie of its sign-in. */
  key?: string;
  /** An id or a name. Defaults to the key's own workspace. */
  workspace?: string;
}

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

const TIMEOUT_MS = 120_000;

/** A path in which each value stays one segment. */
export function route(parts: TemplateStringsArray, ...values: string[]): string {
  const segments = values.map((value) => {
    // A URL resolves these away, escaped or not, and would then name another route.
    if (!/^\.{0,2}$/.test(value)) return encodeURIComponent(value);
    throw new PlaybusError('invalid_argument', `"${value}" cannot be used as a name or an id.`);
  });
  return String.raw(parts, ...segments);
}

/** JSON over `fetch`, with big integers whole. Any answer but 2xx throws a `PlaybusError`. */
export class Transport {
  constructor(readonly connection: Connection) {}

  /** `path` is below `/api/hub`. */
  async request<Answer>(
    method: Method,
    path: string,
    { query = {}, body }: { query?: object; body?: unknown } = {},
  ): Promise<Answer> {
    const response = await this.send(path, query, {
      method,
      body: body === undefined ? undefined : stringifyJson(body),
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return (await this.read(response)) as Answer;
  }

  /** Posts a file's bytes as they are. */
  async upload<Answer>(path: string, query: object, file: Blob): Promise<Answer> {
    const response = await this.send(path, query, {
      method: 'POST',
      headers: { 'content-type': 'application/octet-stream' },
      body: file,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    return (await this.read(response)) as Answer;
  }

  /** The body of an answer in server-sent events, as it arrives. */
  async openStream(
    path: string,
    query: object,
    init: { headers: Record<string, string>; signal?: AbortSignal },
  ): Promise<ReadableStream<string>> {
    const response = await this.send(path, query, init);
    if (response.body && response.headers.get('content-type')?.startsWith('text/event-stream'))
      return response.body.pipeThrough(new TextDecoderStream());
    await this.read(response);
    throw this.unexpected(response.status);
  }

  /** One page of a list, whose items the API puts under `plural`. */
  async page<Item>(path: string, plural: string, query?: object): Promise<Page<Item>> {
    type Listing = Record<string, unknown> & Omit<Page<Item>, 'items'>;
    const listing = await this.request<Listing>('GET', path, { query });
    const { total, nextCursor, searchedBackTo } = listing;
    return { items: listing[plural] as Item[], total, nextCursor, searchedBackTo };
  }

  post<Answer>(path: string, body: unknown = {}): Promise<Answer> {
    return this.request('POST', path, { body });
  }

  lister<Item, Filter = unknown>(plural: string, path = `/${plural}`): List<Item, Filter> {
    return (query) => this.page(path, plural, query);
  }

  private send(
    path: string,
    query: object,
    init: RequestInit & { headers?: Record<string, string> },
  ): Promise<Response> {
    const { url, key, workspace } = this.connection;
    const address = new URL(`${url.replace(/\/+$/, '')}/api/hub${path}`);
    // In the query, since a header cannot hold every workspace's name.
    for (const [name, value] of Object.entries({ workspaceId: workspace, ...query })) {
      if (value !== undefined) address.searchParams.set(name, String(value));
    }
    return fetch(address, {
      // Following one could turn a write into a read, and report it as done.
      redirect: 'manual',
      ...init,
      headers: {
        ...(key === undefined ? { 'x-playbus-console': '1' } : { authorization: `Bearer ${key}` }),
        'content-type': 'application/json',
        ...init.headers,
      },
    }).catch(this.unreachable);
  }

  private readonly unreachable = (error: Error): never => {
    const cause = (error.cause ?? error) as Error & { code?: string };
    const reason = typeof cause.code === 'string' ? cause.code : cause.message;
    const message = `Playbus does not answer at ${this.connection.url} (${reason}).`;
    throw new PlaybusError('unreachable', message);
  };

  private async read(response: Response): Promise<Json> {
    const { ok, status } = response;
    const answer = parseJsonOr(await response.text().catch(this.unreachable), undefined);
    if (status === 202 && isJsonObject(answer) && answer.status === 'proposed') {
      throw new Proposed(answer as Proposed['answer']);
    }
    if (ok && answer !== undefined) return answer;
    if (
      isJsonObject(answer) &&
      typeof answer.error === 'string' &&
      typeof answer.code === 'string'
    ) {
      const problems = answer.problems as Problem[] | undefined;
      throw new PlaybusError(answer.code, answer.error, status, problems);
    }
    throw this.unexpected(status);
  }

  private unexpected(status: number): PlaybusError {
    const message = `The answer from ${this.connection.url} (HTTP ${status}) is not one of Playbus's.`;
    return new PlaybusError('unexpected_answer', message, status);
  }
}
