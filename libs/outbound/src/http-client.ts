import type { OnApplicationShutdown } from '@nestjs/common';
import type { HttpRequest, HttpResponse, Limits } from '@playbus/contracts';
import { type Dispatcher, errors } from 'undici';
import { CallFailed } from './call-failed';
import type { Discretion } from './discretion';
import { exchange } from './exchange';
import { readResponse } from './read-response';
import { followRedirect } from './redirect';

const MAX_REDIRECTS = 5;

/** The one way out for steps. Whatever goes wrong is thrown as `CallFailed`. */
export class HttpClient implements OnApplicationShutdown {
  constructor(
    private readonly agent: Dispatcher,
    private readonly limits: Limits,
  ) {}

  /** `key` is sent as `Idempotency-Key`, unless the request has one of its own. */
  call(
    request: HttpRequest,
    key: string,
    timeoutMs: number,
    discretion?: Discretion,
  ): Promise<HttpResponse> {
    const answer = this.follow(request, key, timeoutMs, discretion);
    if (!discretion) return answer;
    return answer.catch((error: Error) => {
      // Any other error may carry the request in its fields.
      const { code, retry } =
        error instanceof CallFailed ? error : { code: 'internal', retry: undefined };
      throw new CallFailed(code, discretion.mask(error.message), retry);
    });
  }

  onApplicationShutdown(): Promise<void> {
    return this.agent.destroy();
  }

  private async follow(
    given: HttpRequest,
    key: string,
    timeoutMs: number,
    discretion?: Discretion,
  ): Promise<HttpResponse> {
    const headers: Record<string, string> = { 'user-agent': 'Playbus', 'idempotency-key': key };
    for (const [name, value] of Object.entries(given.headers)) headers[name.toLowerCase()] = value;
    let request: HttpRequest = { ...given, headers };
    const bounds = { timeoutMs, maxBytes: this.limits.responseBytes };
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const url = readUrl(request.url, discretion);
      discretion?.admit(url);
      const response = await exchange(this.agent, url, request, bounds).catch((error: Error) => {
        throw explain(error, url);
      });
      const next = followRedirect(request, response);
      if (!next) return readResponse(response, url.host, this.limits, discretion);
      request = next;
    }
    throw new CallFailed(
      'too_many_redirects',
      `The call was redirected more than ${MAX_REDIRECTS} times.`,
    );
  }
}

function readUrl(text: string, discretion?: Discretion): URL {
  const url = URL.parse(text);
  if (url?.protocol !== 'http:' && url?.protocol !== 'https:') {
    const shown = discretion?.mask(text) ?? text;
    throw new CallFailed('invalid_url', `"${shown.slice(0, 200)}" is not an http or https URL.`);
  }
  if (url.username || url.password) {
    throw new CallFailed(
      'invalid_url',
      'A URL cannot hold a user or password. Send an Authorization header.',
    );
  }
  return url;
}

function explain(error: Error, { host }: URL): CallFailed {
  if (error instanceof CallFailed) return error;
  if (
    error instanceof errors.InvalidArgumentError ||
    error instanceof errors.NotSupportedError ||
    error instanceof errors.RequestContentLengthMismatchError
  ) {
    return new CallFailed('invalid_request', `The request cannot be sent: ${error.message}.`);
  }
  const reason = error.message || (error as NodeJS.ErrnoException).code;
  return new CallFailed('network_error', `The call to ${host} failed: ${reason}.`, {});
}
