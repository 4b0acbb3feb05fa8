import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Action,
  callHttp,
  type HttpRequest,
  type Json,
  type JsonObject,
  Refusal,
  stringifyJson,
  TimedOut,
  type Verb,
} from '@playbus/contracts';
import { derivedId, isOutage } from '@playbus/event-store';
import type { Effect, Outcome } from '@playbus/flow';
import { CallFailed } from '@playbus/outbound';
import { GovernanceClient } from '@playbus/service';
import type { LoadedRun } from '../driver/run-loader';
import { runOrigin } from '../runs/run-record';
import { SecretCalls } from '../secrets/secret-calls';

/** A service that dies mid-request never answers. Waiting longer would only delay the next attempt. */
const MAX_ANSWER_MS = 20_000;

/** Performs a step's effect: governance first, then the verb's owner. Throws only on an outage. */
@Injectable()
export class EffectPerformer {
  constructor(
    private readonly governance: GovernanceClient,
    private readonly bus: Bus,
    private readonly http: SecretCalls,
  ) {}

  async perform(run: LoadedRun, effect: Effect): Promise<Outcome> {
    const { verb, risk, args, step, nodeId } = effect;
    const { workspaceId, actor, cause } = runOrigin(run, run.header);
    const definitionId = run.header.target.id;
    // No attempt number: every attempt is the same action.
    const key = derivedId('action', run.id, step, verb.name, stringifyJson(args));
    const verdict = await this.governance.ask({
      workspaceId,
      actor,
      cause,
      key,
      verb: verb.name,
      owner: verb.owner,
      risk,
      args,
      step: { definitionId, nodeId },
    });
    if (verdict.decision === 'deny') {
      return { status: 'denied', error: { code: verdict.code, message: verdict.reason } };
    }
    if (verb === callHttp) return this.call(workspaceId, effect, key);
    const retries = run.header.retries ?? 0;
    return this.ask(effect, {
      workspaceId,
      actor,
      cause,
      key,
      args,
      step: { key: step, definitionId, retries },
    });
  }

  private async call(
    workspaceId: string,
    { args, timeoutMs }: Effect,
    key: string,
  ): Promise<Outcome> {
    try {
      const response = await this.http.call(
        workspaceId,
        args as unknown as HttpRequest,
        key,
        timeoutMs,
      );
      return { status: 'done', result: response as unknown as Json };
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

  private async ask({ verb, timeoutMs }: Effect, action: Action<JsonObject>): Promise<Outcome> {
    try {
      const answer = await this.bus.ask(
        verb as Verb<JsonObject, Json>,
        action,
        Math.min(timeoutMs, MAX_ANSWER_MS),
      );
      if (!(answer instanceof Refusal)) return { status: 'done', result: answer ?? null };
      const error = { code: answer.code, message: answer.message };
      return { status: answer.kind === 'forbidden' ? 'denied' : 'failed', error };
    } catch (error) {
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
