import { randomUUID } from 'node:crypto';
import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  createEntity,
  type Intent,
  isJsonObject,
  Refusal,
  reportOutcome,
  type RequestType,
  runPlaybook,
  triggerAutomation,
  updateEntity,
  type Verb,
  type Verdict,
} from '@playbus/contracts';
import { GovernanceClient, Settings } from '@playbus/service';
import { tracer } from '@playbus/telemetry';
import { Proposed } from '../proposals/proposed';
import { Backlog } from './backlog';
import { Refused, unlessRefused } from './errors';
import type { Caller } from './route';

/** What governance is told beside the arguments, and how the action is to be performed. */
interface Terms extends Pick<Intent, 'step' | 'proposal' | 'reasoning'> {
  /**
   * Runs first for an agent, so that nobody is asked to approve what cannot work. It refuses by
   * throwing, as `ask` does, or by returning a `Refusal`.
   */
  precheck?: () => Promise<unknown>;
  /** How long the verb's owner may take. */
  timeoutMs?: number;
}

/** Refused under a full backlog. What mends one, such as a pause or a cancel, never is. */
const FEEDING = new Set(
  [createEntity, updateEntity, runPlaybook, triggerAutomation].map(({ name }) => name),
);

/** How a route reaches the other services. A refusal ends the request. */
@Injectable()
export class Services {
  constructor(
    private readonly bus: Bus,
    private readonly governance: GovernanceClient,
    private readonly backlog: Backlog,
    readonly settings: Settings,
  ) {}

  async ask<Input, Output>(
    request: RequestType<Input, Output>,
    input: NoInfer<Input>,
    timeoutMs?: number,
  ): Promise<Output> {
    return unlessRefused(await this.bus.ask(request, input, timeoutMs));
  }

  /**
   * Every write goes this way: governance first, then the verb's owner. One that becomes a proposal
   * ends the request with 202. `logged` is what governance sees and keeps of the arguments, for
   * those that hold a secret; such a verb must have the risk `access`, which is never proposed.
   */
  async perform<Args, Result>(
    caller: Caller,
    verb: Verb<Args, Result>,
    args: NoInfer<Args>,
    logged: unknown = args,
    { precheck, timeoutMs, ...terms }: Terms = {},
  ): Promise<Result> {
    const trace = tracer()?.request();
    if (trace) caller = { ...caller, actor: { ...caller.actor, trace } };
    const { workspaceId, actor, requestKey: key = randomUUID() } = caller;
    if (FEEDING.has(verb.name)) unlessRefused(this.backlog.check(workspaceId));
    if (precheck && actor.agentId) unlessRefused(await precheck());
    const why = isJsonObject(logged) ? logged.reasoning : undefined;
    const verdict = await this.authorize(caller, key, verb, { ...terms, args: logged }, why);
    if (verdict.decision === 'propose') throw new Proposed(verdict.proposalId);
    // A repeat of a request that has since been approved: execution performs it.
    if (verdict.approval) throw new Proposed(verdict.approval.proposalId);
    const answer = await this.bus.ask(verb, { workspaceId, actor, key, args }, timeoutMs);
    if (answer instanceof Refusal) {
      const error = { code: answer.code, message: answer.message };
      await this.bus.ask(reportOutcome, { workspaceId, key, error });
    } else if (verdict.failedBefore) await this.bus.ask(reportOutcome, { workspaceId, key });
    return unlessRefused(answer);
  }

  /** Files an action as a proposal, whatever its tier, and gives the proposal's id. */
  async propose(
    caller: Caller,
    verb: Verb<never, unknown>,
    args: unknown,
    why?: string,
  ): Promise<string> {
    const key = caller.requestKey ?? randomUUID();
    await this.authorize(
      caller,
      key,
      verb,
      { args, proposal: { always: true, waits: false } },
      why,
    );
    return key;
  }

  private async authorize(
    { workspaceId, actor }: Caller,
    key: string,
    { name: verb, owner, risk }: Verb<never, unknown>,
    wish: Pick<Intent, 'args' | 'proposal' | 'step' | 'reasoning'>,
    why: unknown,
  ): Promise<Exclude<Verdict, { decision: 'deny' }>> {
    const reasoning = typeof why === 'string' ? { summary: why } : undefined;
    const intent = { workspaceId, actor, key, verb, owner, risk, reasoning, ...wish };
    const verdict = await this.governance.ask(intent);
    if (verdict.decision !== 'deny') return verdict;
    throw new Refused(new Refusal('forbidden', verdict.code, verdict.reason));
  }
}
