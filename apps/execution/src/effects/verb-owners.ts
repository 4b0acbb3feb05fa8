import { Injectable } from '@nestjs/common';
import { Bus, RequestLost } from '@playbus/bus';
import {
  type Action,
  callHttp,
  type HttpRequest,
  type Json,
  type JsonObject,
  Refusal,
  TimedOut,
  type Verb,
  VERB_NAME,
} from '@playbus/contracts';
import { isOutage } from '@playbus/event-store';
import type { Effect, Outcome } from '@playbus/flow';
import { CallFailed } from '@playbus/outbound';
import { CapabilityCalls } from '../capabilities/capability-calls';
import { SecretCalls } from '../secrets/secret-calls';

/** Waiting longer for a service that is stuck would only delay the next attempt. */
const MAX_ANSWER_MS = 20_000;
/** A request that dies with its replica costs the step no attempt, unless it kills them all. */
const MAX_LOSSES = 10;

/** Hands an allowed action to its verb's one handler. Throws only on an outage of our own. */
@Injectable()
export class VerbOwners {
  constructor(
    private readonly bus: Bus,
    private readonly http: SecretCalls,
    private readonly capabilities: CapabilityCalls,
  ) {}

  /** `planned` are the arguments before any approver's edit. */
  perform(
    { verb, timeoutMs }: Pick<Effect, 'verb' | 'timeoutMs'>,
    action: Action<unknown>,
    planned: unknown,
  ): Promise<Outcome> {
    if (VERB_NAME.test(verb.name))
      return this.outside(this.capabilities.perform(verb, action as Action<JsonObject>, timeoutMs));
    return verb.name === callHttp.name
      ? this.outside(
          this.http.call(action as Action<HttpRequest>, planned as HttpRequest, timeoutMs),
        )
      : this.ask(verb as Verb<unknown, Json>, action, Math.min(timeoutMs, MAX_ANSWER_MS));
  }

  private async outside(call: Promise<unknown>): Promise<Outcome> {
    try {
      return { status: 'done', result: (await call) as Json };
    } catch (error) {
      if (!(error instanceof CallFailed)) throw error;
      const { code, message, retry } = error;
      return {
        status: 'failed',
        error: { code, message },
        transient: Boolean(retry),
        retryAfterMs: retry?.afterMs,
      };
    }
  }

  private async ask(
    verb: Verb<unknown, Json>,
    action: Action<unknown>,
    timeoutMs: number,
    losses = 0,
  ): Promise<Outcome> {
    try {
      const answer = await this.bus.ask(verb, action, timeoutMs);
      if (!(answer instanceof Refusal)) return { status: 'done', result: answer ?? null };
      const { kind, code, message, retryAfterMs } = answer;
      if (kind === 'forbidden') return { status: 'denied', error: { code, message } };
      return {
        status: 'failed',
        error: { code, message },
        transient: kind === 'transient',
        retryAfterMs,
      };
    } catch (error) {
      if (error instanceof RequestLost && losses < MAX_LOSSES)
        return this.ask(verb, action, timeoutMs, losses + 1);
      const late = error instanceof TimedOut;
      if (isOutage(error) && !late) throw error;
      const { message } = error as Error;
      return {
        status: 'failed',
        error: { code: late ? 'timeout' : 'internal', message },
        transient: true,
      };
    }
  }
}
