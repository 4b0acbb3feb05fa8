import type { IncomingHttpHeaders } from 'node:http';
import { Injectable } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import {
  invalidField,
  parseJson,
  type Problem,
  Refusal,
  type RefusalKind,
  stringifyJson,
  textOf,
} from '@playbus/contracts';
import type { FastifyInstance } from 'fastify';
import { Refused, unlessRefused } from '../edge/errors';
import { API_PREFIX } from '../edge/prefix';

export type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';

export interface Call {
  query?: Record<string, unknown>;
  body?: unknown;
  idempotencyKey?: string;
}

const KINDS: Record<number, RefusalKind> = {
  400: 'invalid',
  401: 'unauthenticated',
  403: 'forbidden',
  404: 'not_found',
  409: 'conflict',
  413: 'too_large',
  503: 'transient',
};

/** They describe the outer request, not who sent it. */
const OF_THE_REQUEST = /^(content-|transfer-encoding$|accept|idempotency-key$|expect$)/;

/** A value as one segment of a path. */
export function segment(field: string, value: unknown): string {
  // A URL resolves dots away, escaped or not, and would then name another route.
  if (typeof value === 'string' && !/^\.{0,2}$/.test(value)) return encodeURIComponent(value);
  if (value === undefined)
    throw new Refused(invalidField(field, 'missing_field', `${field} is required.`));
  throw new Refused(invalidField(field, 'invalid_field', `${field} must be an id or a name.`));
}

/** The gateway's routes, called in process by one caller: the same guard, checks and policy. */
export class CallerApi {
  constructor(
    private readonly server: FastifyInstance,
    private readonly headers: IncomingHttpHeaders,
  ) {}

  async send(
    method: Method,
    path: string,
    { query = {}, body, idempotencyKey }: Call = {},
  ): Promise<{ status: number; text: string }> {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(query)) {
      if (value === undefined || value === null) continue;
      search.set(name, textOf(value));
    }
    const { statusCode, payload } = await this.server.inject({
      method,
      url: `/${API_PREFIX}${path}?${search}`,
      headers: {
        ...this.headers,
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...(idempotencyKey !== undefined && { 'idempotency-key': idempotencyKey }),
      },
      payload: body === undefined ? undefined : stringifyJson(body),
    });
    return { status: statusCode, text: payload };
  }

  async ask<Answer>(method: Method, path: string, call?: Call): Promise<Answer | Refusal> {
    const { status, text } = await this.send(method, path, call);
    if (status < 300) return parseJson(text) as Answer;
    const kind = KINDS[status];
    if (!kind) throw new Error(`${method} ${path} was answered with ${status}.`);
    type Failure = { error: string; code: string; problems?: Problem[] };
    const { error, code, problems } = parseJson(text) as unknown as Failure;
    return new Refusal(kind, code, error, problems);
  }

  /** A refusal ends the outer request. */
  async get<Answer>(path: string, query?: Call['query']): Promise<Answer> {
    return unlessRefused(await this.ask<Answer>('GET', path, { query }));
  }

  async post<Answer>(path: string, body: unknown): Promise<Answer> {
    return unlessRefused(await this.ask<Answer>('POST', path, { body }));
  }
}

@Injectable()
export class OwnApi {
  constructor(private readonly host: HttpAdapterHost) {}

  /** As whoever sent these headers. */
  as(headers: IncomingHttpHeaders, workspaceId?: string): CallerApi {
    const kept = Object.entries({
      ...headers,
      ...(workspaceId && { 'x-workspace-id': workspaceId }),
    }).filter(([name, value]) => value !== undefined && !OF_THE_REQUEST.test(name));
    return new CallerApi(this.host.httpAdapter.getInstance(), Object.fromEntries(kept));
  }
}
