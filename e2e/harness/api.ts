import { parseJson, stringifyJson } from '@playbus/contracts';

type RequestHeaders = Record<string, string>;

export interface Answer {
  status: number;
  /** Parsed if it is JSON, with big integers as `bigint`. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any -- tests reach into any answer
  body: any;
  text: string;
  headers: Headers;
}

const OUTSIDE_THE_HUB = /^\/(api\/|healthz|readyz|metrics|mcp)/;

/** Calls the API. A path is under /api/hub, unless it is a health route or starts with /api/. */
export class Api {
  constructor(
    private readonly url: () => string,
    private readonly headers: RequestHeaders = {},
  ) {}

  /** The same API with another key, or with none. */
  withKey(key: string | undefined): Api {
    const headers = { ...this.headers };
    delete headers.authorization;
    return new Api(this.url, key ? { ...headers, authorization: `Bearer ${key}` } : headers);
  }

  withHeaders(headers: RequestHeaders): Api {
    return new Api(this.url, { ...this.headers, ...headers });
  }

  get(path: string): Promise<Answer> {
    return this.raw('GET', path);
  }

  post(path: string, body: unknown = {}): Promise<Answer> {
    return this.raw('POST', path, stringifyJson(body));
  }

  patch(path: string, body: unknown): Promise<Answer> {
    return this.raw('PATCH', path, stringifyJson(body));
  }

  delete(path: string): Promise<Answer> {
    return this.raw('DELETE', path);
  }

  /** Sends a body as it is, labelled as JSON unless a header says otherwise. */
  async raw(
    method: string,
    path: string,
    body?: string | Uint8Array,
    extraHeaders: RequestHeaders = {},
  ): Promise<Answer> {
    const headers = new Headers(body === undefined ? {} : { 'content-type': 'application/json' });
    for (const [name, value] of Object.entries({ ...this.headers, ...extraHeaders })) {
      headers.set(name, value);
    }
    const prefix = OUTSIDE_THE_HUB.test(path) ? '' : '/api/hub';
    const response = await fetch(`${this.url()}${prefix}${path}`, { method, headers, body });
    const text = await response.text();
    const isJson = text !== '' && /\bjson/.test(response.headers.get('content-type') ?? '');
    const { status } = response;
    return { status, body: isJson ? parseJson(text) : undefined, text, headers: response.headers };
  }
}
