import {
  isJsonObject,
  type Json,
  type Page,
  parseJson,
  type Problem,
  stringifyJson,
} from '@playbus/contracts';
import { PlaybusError } from './playbus-error';
import { Proposed } from './proposed';

export interface Connection {
  /** Where the gateway listens, without `/api/hub`. */
  url: string;
  key: string;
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
    const { url, key, workspace } = this.connection;
    const address = new URL(`${url.replace(/\/+$/, '')}/api/hub${path}`);
    // In the query, since a header cannot hold every workspace's name.
    for (const [name, value] of Object.entries({ workspaceId: workspace, ...query })) {
      if (value !== undefined) address.searchParams.set(name, String(value));
    }
    const unreachable = (error: Error): never => {
      const cause = (error.cause ?? error) as Error & { code?: string };
      const reason = typeof cause.code === 'string' ? cause.code : cause.message;
      throw new PlaybusError('unreachable', `Playbus does not answer at ${url} (${reason}).`);
    };
    const response = await fetch(address, {
      method,
      headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
      body: body === undefined ? undefined : stringifyJson(body),
      // Following one could turn a write into a read, and report it as done.
      redirect: 'manual',
      signal: AbortSignal.timeout(TIMEOUT_MS),
    }).catch(unreachable);
    return this.read(response, await response.text().catch(unreachable)) as Answer;
  }

  /** One page of a list, whose items the API puts under `plural`. */
  async page<Item>(path: string, plural: string, query?: object): Promise<Page<Item>> {
    type Listing = Record<string, unknown> & Omit<Page<Item>, 'items'>;
    const listing = await this.request<Listing>('GET', path, { query });
    const { total, nextCursor } = listing;
    return { items: listing[plural] as Item[], total, nextCursor };
  }

  private read({ ok, status }: Response, text: string): Json {
    const answer = parseOrNothing(text);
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
    const message = `The answer from ${this.connection.url} (HTTP ${status}) is not one of Playbus's.`;
    throw new PlaybusError('unexpected_answer', message, status);
  }
}

function parseOrNothing(text: string): Json | undefined {
  try {
    return parseJson(text);
  } catch {
    return undefined;
  }
}
