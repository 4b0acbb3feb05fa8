import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Action,
  Refusal,
  reportOutcome,
  type VerbAnswer,
  type VerbCall,
} from '@playbus/contracts';
import { GovernanceClient } from '@playbus/service';
import { VerbOwners } from '../effects/verb-owners';
import { actionKey, VerbDirectory } from './verb-directory';

const TIMEOUT_MS = 30_000;

/** Uses a verb once, outside any run. One that is proposed is performed on approval, as an errand. */
@Injectable()
export class VerbRunner {
  constructor(
    private readonly verbs: VerbDirectory,
    private readonly governance: GovernanceClient,
    private readonly owners: VerbOwners,
    private readonly bus: Bus,
  ) {}

  async run(wish: Action<VerbCall>, summary?: string): Promise<VerbAnswer | Refusal> {
    const { workspaceId, actor, cause } = wish;
    const call = await this.verbs.resolve(workspaceId, wish.args);
    if (call instanceof Refusal) return call;
    if ('output' in call) return { status: 'completed', result: call.output };
    const { verb, args } = call;
    const key = actionKey(wish.key, verb.risk);
    const action = { workspaceId, actor, cause, key, args };
    const { name, owner, risk } = verb;
    const reasoning = summary === undefined ? undefined : { summary };
    const verdict = await this.governance.ask({ ...action, verb: name, owner, risk, reasoning });
    if (verdict.decision === 'deny') return new Refusal('forbidden', verdict.code, verdict.reason);
    if (verdict.decision === 'propose')
      return { status: 'proposed', proposalId: verdict.proposalId };
    if (verdict.approval) return { status: 'proposed', proposalId: verdict.approval.proposalId };
    const outcome = await this.owners.perform({ verb, timeoutMs: TIMEOUT_MS }, action, args);
    if (outcome.status === 'done') {
      if (verdict.failedBefore) await this.bus.ask(reportOutcome, { workspaceId, key });
      return { status: 'completed', result: call.finish(outcome.result) };
    }
    if (!('error' in outcome)) throw new Error(`${name} was allowed, and then not performed.`);
    const { error } = outcome;
    await this.bus.ask(reportOutcome, { workspaceId, key, error });
    if (outcome.status === 'denied') return new Refusal('forbidden', error.code, error.message);
    const kind = outcome.transient ? 'transient' : 'conflict';
    return new Refusal(kind, error.code, error.message, undefined, outcome.retryAfterMs);
  }
}
