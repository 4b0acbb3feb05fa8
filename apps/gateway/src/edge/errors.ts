import {
  type ArgumentsHost,
  Catch,
  type ExceptionFilter,
  HttpException,
  Logger,
} from '@nestjs/common';
import { type Limits, type Problem, Refusal, type RefusalKind } from '@playbus/contracts';
import { isOutage } from '@playbus/event-store';
import type { FastifyReply } from 'fastify';
import { API_PREFIX } from './prefix';

const STATUS: Record<RefusalKind, number> = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  transient: 503,
};

const TOO_MANY = new Set(['too_many_attempts', 'backlog_full']);

const HTTP_CODES: Record<number, string> = {
  404: 'route_not_found',
  415: 'unsupported_media_type',
};

/** A refused body is read to its end if it is at most this many times the limit. */
const DRAINED_UPLOADS = 10;

interface ErrorBody {
  error: string;
  code: string;
  problems?: Problem[];
}

/** Carries a refusal out of a route. */
export class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

export function unlessRefused<Value>(answer: Value | Refusal): Value {
  if (answer instanceof Refusal) throw new Refused(answer);
  return answer;
}

/** Gives every failure its status and the one shape of error. */
@Catch()
export class ErrorAnswers implements ExceptionFilter {
  private readonly logger = new Logger('gateway');

  constructor(private readonly limits: Limits) {}

  catch(error: unknown, host: ArgumentsHost): void {
    this.send(error, host.switchToHttp().getResponse<FastifyReply>());
  }

  send(error: unknown, reply: FastifyReply): void {
    const [status, body] = this.describe(error);
    if (body.code === HTTP_CODES[404] && !reply.request.url.startsWith(`/${API_PREFIX}`))
      body.error += `. The API's routes begin with /${API_PREFIX}.`;
    if (status === 401) void reply.header('www-authenticate', 'Bearer');
    if (status === 503) void reply.header('retry-after', '1');
    if (status === 429 && error instanceof Refused) {
      void reply.header('retry-after', Math.ceil((error.refusal.retryAfterMs ?? 1000) / 1000));
    }
    const isEarly = status < 500 || !reply.request.raw.complete;
    if (isEarly && this.isWorthDraining(reply)) void reply.removeHeader('connection');
    void reply.status(status).send(body);
  }

  /**
   * Fastify closes the connection on a body that it refuses, so a client that is still sending may
   * get a broken pipe and not the answer. Left open, Node reads the rest and throws it away.
   */
  private isWorthDraining({ request }: FastifyReply): boolean {
    return Number(request.headers['content-length']) <= DRAINED_UPLOADS * this.limits.uploadBytes;
  }

  private describe(error: unknown): [number, ErrorBody] {
    if (error instanceof Refused) {
      const { kind, message, code, problems } = error.refusal;
      const status = TOO_MANY.has(code) ? 429 : STATUS[kind];
      return [status, { error: message, code, problems }];
    }
    const { message, statusCode = 500 } = error as Error & { statusCode?: number };
    const status = error instanceof HttpException ? error.getStatus() : statusCode;
    if (status === 413) {
      const limit = `A request may hold ${this.limits.uploadBytes} bytes (PLAYBUS_MAX_UPLOAD_BYTES).`;
      return [413, { error: limit, code: 'body_too_large' }];
    }
    if (status < 500)
      return [status, { error: message, code: HTTP_CODES[status] ?? 'bad_request' }];
    if (isOutage(error)) {
      const advice =
        'Playbus cannot reach its database, its bus or one of its services. Try again.';
      return [503, { error: advice, code: 'unavailable' }];
    }
    this.logger.error(error);
    return [
      500,
      { error: 'Playbus failed on this request. Its log has the cause.', code: 'internal' },
    ];
  }
}
