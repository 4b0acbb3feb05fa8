import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import {
  type Approval,
  callVerb,
  findExcluded,
  type Intent,
  type Json,
  Refusal,
  reportOutcome,
  sameJson,
  type VerbCall,
  type Verdict,
  withdrawProposals,
} from '@playbus/contracts';
import type { Effect, Outcome } from '@playbus/flow';
import { recipientsOf } from '@playbus/policy';
import { GovernanceClient } from '@playbus/service';
import { actionKey, VerbDirectory } from '../capabilities/verb-directory';
import { type LoadedRun, RunLoader } from '../driver/run-loader';
import { watchStep } from '../monitoring/watch-step';
import { runsFor } from '../runs/run-record';
import { Fence, SUPERSEDED } from './fence';
import { intentOf } from './intent';
import { Patience } from './patience';
import { VerbOwners } from './verb-owners';

/** Performs a step's effect: governance first, then the verb's owner. */
@Injectable()
export class EffectPerformer {
  private readonly fence: Fence;

  constructor(
    private readonly governance: GovernanceClient,
    private readonly owners: VerbOwners,
    private readonly bus: Bus,
    private readonly patience: Patience,
    private readonly loader: RunLoader,
    private readonly verbs: VerbDirectory,
  ) {
    this.fence = new Fence(loader);
  }

  perform(run: LoadedRun, effect: Effect): Promise<Outcome> {
    return watchStep(run, effect, (watched) => {
      const intent = intentOf(watched, effect);
      return effect.verb.name === callVerb.name
        ? this.performNamed(run, effect, intent)
        : this.performAction(run, effect, intent);
    });
  }

  /** Governance hears of the verb that the call comes to, under the key of the call. */
  private async performNamed(run: LoadedRun, effect: Effect, intent: Intent): Promise<Outcome> {
    const { workspaceId, key } = intent;
    const call = await this.patience.despiteOutages(() =>
      this.verbs.resolve(workspaceId, effect.args as unknown as VerbCall),
    );
    if (call instanceof Refusal) {
      const error = { code: call.code, message: call.message };
      // The verb may have been turned off while an earlier attempt waited for its approval.
      if (effect.attempt > 1)
        await this.patience.despiteOutages(() =>
          this.bus.ask(reportOutcome, { workspaceId, key, error }),
        );
      return { status: 'failed', error };
    }
    if ('output' in call) return { status: 'done', result: call.output };
    const { verb, args } = call;
    const { name, owner, risk } = verb;
    const outcome = await this.performAction(
      run,
      { ...effect, verb, risk, args },
      { ...intent, key: actionKey(key, risk), verb: name, owner, risk, args },
    );
    return outcome.status === 'done'
      ? { ...outcome, result: call.finish(outcome.result) }
      : outcome;
  }

  private async performAction(run: LoadedRun, effect: Effect, intent: Intent): Promise<Outcome> {
    const begunAt = Date.now();
    const verdict = await this.patience.despiteOutages(() => this.authorize(intent));
    if (verdict.decision === 'deny') {
      return { status: 'denied', error: { code: verdict.code, message: verdict.reason } };
    }
    if (verdict.decision === 'propose') {
      return { status: 'proposed', proposalId: verdict.proposalId, duplicate: verdict.duplicate };
    }
    const { approval, failedBefore } = verdict;
    const { workspaceId, actor, cause, key } = intent;
    const step = {
      key: effect.step,
      definitionId: run.header.target.id,
      runsFor: runsFor(run.header),
      retries: run.header.retries ?? 0,
      eventId: run.header.eventId,
    };
    const action = {
      workspaceId,
      actor,
      cause,
      key,
      args: approval?.args ?? intent.args,
      proposalId: approval?.proposalId,
      step,
    };
    const planned = intent.unedited ?? intent.args;
    const outcome =
      intent.risk === 'gate' && approval
        ? passed(approval)
        : await this.patience.despiteOutages(async () =>
            (await this.fence.isSuperseded(run, effect, begunAt))
              ? SUPERSEDED
              : this.owners.perform(effect, action, planned),
          );
    if (outcome === SUPERSEDED) return outcome;
    const report =
      outcome.status === 'done'
        ? (approval || failedBefore) && { result: outcome.result }
        : finalFailure(outcome, effect);
    if (report) {
      await this.patience.despiteOutages(() =>
        this.bus.expect(reportOutcome, { workspaceId, key, ...report }),
      );
    }
    return outcome;
  }

  /** For a proposal that was being filed when its run was cancelled, and so was not found then. */
  withdrawLate({ workspaceId, id }: LoadedRun): Promise<void> {
    return this.patience.despiteOutages(async () => {
      const run = await this.loader.load({ workspaceId, id });
      if (run?.machine.progress().status !== 'cancelled') return;
      await this.bus.expect(withdrawProposals, { workspaceId, runId: id, drafts: true });
    });
  }

  private async authorize(intent: Intent): Promise<Verdict> {
    const kinds = intent.guardrails?.excludeRecipientsIn;
    if (!kinds?.length) return this.governance.ask(intent);
    const askAbout = async (args: unknown): Promise<Verdict> => {
      const recipients = recipientsOf(intent.verb, args);
      const query = { workspaceId: intent.workspaceId, kinds, recipients };
      const excluded = recipients.length > 0 ? await this.bus.expect(findExcluded, query) : [];
      return this.governance.ask({ ...intent, excluded });
    };
    const verdict = await askAbout(intent.args);
    const approved = verdict.decision === 'allow' ? verdict.approval?.args : undefined;
    // The approver may have changed who it goes to.
    return approved === undefined || sameJson(approved, intent.args as Json)
      ? verdict
      : askAbout(approved);
  }
}

function passed({ proposalId, by, note }: Approval): Outcome {
  return { status: 'done', result: { proposalId, by: by ?? null, note: note ?? null } };
}

function finalFailure(
  outcome: Outcome,
  { last }: Effect,
): { error: { code: string; message: string } } | undefined {
  if (outcome.status === 'denied' || (outcome.status === 'failed' && (last || !outcome.transient)))
    return { error: outcome.error };
  return undefined;
}
