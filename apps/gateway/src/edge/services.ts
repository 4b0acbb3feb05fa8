import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Intent,
  isJsonObject,
  Refusal,
  reportOutcome,
  type RequestType,
  type Verb,
} from '@playbus/contracts';
import { GovernanceClient } from '@playbus/service';
import { Proposed } from '../proposals/proposed';
import { Refused, unlessRefused } from './errors';
import type { Caller } from './route';

/** How a route reaches the other services. A refusal ends the request. */
@Injectable()
export class Services {
  constructor(
    private readonly bus: Bus,
    private readonly governance: GovernanceClient,
  ) {}

  async ask<Input, Output>(
    request: RequestType<Input, Output>,
    input: NoInfer<Input>,
  ): Promise<Output> {
    return unlessRefused(await this.bus.ask(request, input));
  }

  /**
   * Every write goes this way: governance first, then the verb's owner. One that becomes a proposal
   * ends the request with 202. `logged` is what governance sees and keeps of the arguments, for
   * those that hold a secret; such a verb must have the risk `access`, which is never proposed.
   * `precheck` runs first for an agent, so that nobody is asked to approve what cannot work. It
   * refuses by throwing, as `ask` does, or by returning a `Refusal`.
   */
  async perform<Args, Result>(
    caller: Caller,
    verb: Verb<Args, Result>,
    args: NoInfer<Args>,
    logged: unknown = args,
    precheck?: () => Promise<unknown>,
  ): Promise<Result> {
    const { workspaceId, actor, requestKey: key = randomUUID() } = caller;
    if (precheck && actor.agentId) unlessRefused(await precheck());
    const summary = isJsonObject(logged) ? logged.reasoning : undefined;
    const reasoning = typeof summary === 'string' ? { summary } : undefined;
    const { failedBefore } = await this.authorize({ ...caller, requestKey: key }, verb, {
      args: logged,
      reasoning,
    });
    const answer = await this.bus.ask(verb, { workspaceId, actor, key, args });
    if (answer instanceof Refusal) {
      const error = { code: answer.code, message: answer.message };
      await this.bus.ask(reportOutcome, { workspaceId, key, error });
    } else if (failedBefore) await this.bus.ask(reportOutcome, { workspaceId, key });
    return unlessRefused(answer);
  }

  /** Returns only if the action may be performed here and now. */
  async authorize(
    { workspaceId, actor, requestKey: key = randomUUID() }: Caller,
    { name: verb, owner, risk }: Verb<never, unknown>,
    wish: Pick<Intent, 'args' | 'reasoning' | 'proposal'>,
  ): Promise<{ failedBefore?: boolean }> {
    const verdict = await this.governance.ask({
      workspaceId,
      actor,
      key,
      verb,
      owner,
      risk,
      ...wish,
    });
    if (verdict.decision === 'deny') {
      throw new Refused(new Refusal('forbidden', verdict.code, verdict.reason));
    }
    if (verdict.decision === 'propose') throw new Proposed(verdict.proposalId);
    // A repeat of a request that has since been approved: execution performs it.
    if (verdict.approval) throw new Proposed(verdict.approval.proposalId);
    return verdict;
  }
}
