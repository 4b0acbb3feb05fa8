import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { Refusal, type RequestType, type Verb } from '@playbus/contracts';
import { GovernanceClient } from '@playbus/service';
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
   * Every write goes this way: governance first, then the verb's owner. `logged` is what
   * governance sees and keeps of the arguments, for those that hold a secret.
   */
  async perform<Args, Result>(
    { workspaceId, actor, requestKey }: Caller,
    verb: Verb<Args, Result>,
    args: NoInfer<Args>,
    logged: unknown = args,
  ): Promise<Result> {
    const action = { workspaceId, actor, key: requestKey ?? randomUUID(), args };
    const verdict = await this.governance.ask({
      ...action,
      args: logged,
      verb: verb.name,
      owner: verb.owner,
      risk: verb.risk,
    });
    if (verdict.decision === 'deny') {
      throw new Refused(new Refusal('forbidden', verdict.code, verdict.reason));
    }
    return this.ask(verb, action);
  }
}
