import {
  addressQuestion,
  awaitEvent,
  callVerb,
  type Claim,
  claimKey,
  dedupeParts,
  type EventWait,
  type Gate,
  type Intent,
  isJsonObject,
  type Json,
  type JsonObject,
  type NewEvent,
  type NewNotification,
  notFound,
  notifyUser,
  ownValue,
  passGate,
  postChannelMessage,
  Refusal,
  runPlaybook,
  sendEmail,
  sendSlack,
  sendSms,
  setState,
  triggerAutomation,
  type VerbCall,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { type Cue, mockResult, type Outcome, type Reply } from '@playbus/flow';
import { mayUseGate, type Stopped, wasShown } from '@playbus/policy';
import { intentOf } from '../../effects/intent';
import { RELEASING } from '../../runs/run-record';
import type { RecordVerbs } from '../records/record-verbs';
import { type Act, noteCall } from '../report/act';
import type { Tally } from '../report/tally';
import type { Catalog } from './catalog';
import type { EventWaits } from './event-waits';
import type { Judgements } from './judgements';
import type { Launches } from './launches';
import type { SimulatedRun } from './run';
import type { Runs } from './runs';
import type { Setting } from './setting';

/** `finish` makes the step's result of that of the action which a verb's name came to. */
type Asked = Extract<Cue, { type: 'effect' }> & { finish?(result: Json): Json };

/** These give only a receipt, on which no figure can rest. */
const MESSAGES = new Set(
  [sendEmail, sendSlack, sendSms, postChannelMessage].map(({ name }) => name),
);

interface World {
  catalog: Catalog;
  judgements: Judgements;
  records: RecordVerbs;
  launches: Launches;
  runs: Runs;
  waits: EventWaits;
  tally: Tally;
  emit(run: SimulatedRun, events: NewEvent[]): void;
}

/** Answers a step's effect: policy first, then the verb on the simulation's own world. */
export class Effects {
  /** The run that holds each claim. */
  private readonly claims = new Map<string, string>();
  /** The notifications that `dedupe` would not send again. */
  private readonly notified = new Set<string>();

  constructor(
    private readonly setting: Setting,
    private readonly world: World,
  ) {}

  answer(run: SimulatedRun, cue: Asked): Promise<Reply> {
    return cue.effect.verb.name === callVerb.name ? this.byName(run, cue) : this.act(run, cue);
  }

  private async byName(run: SimulatedRun, cue: Asked): Promise<Reply> {
    const call = await this.world.catalog.action(cue.effect.args as unknown as VerbCall);
    if (call instanceof Refusal)
      return { status: 'failed', error: { code: call.code, message: call.message } };
    if ('output' in call) return { status: 'done', result: call.output };
    const { verb, args, finish } = call;
    return this.act(run, {
      ...cue,
      effect: { ...cue.effect, verb, risk: verb.risk, args },
      finish,
    });
  }

  private async act(run: SimulatedRun, cue: Asked): Promise<Reply> {
    const { effect } = cue;
    const intent = intentOf(run, effect);
    const judgement = await this.world.judgements.on(intent, this.usesGate(run, intent));
    const { call, earlier, reasoning } = noteCall(run, cue);
    const act = { intent, judgement, mocked: run.mocked, call, earlier, reasoning };
    if (judgement.decision === 'deny') return this.deny(act, judgement);
    if (judgement.decision === 'hold') this.hold(run, cue, act, judgement.holdMs);
    if (judgement.decision === 'ask') this.world.tally.record(act);
    const goesOn = judgement.decision !== 'allow' && effect.proposal?.waits === false;
    const outcome = judgement.decision === 'hold' ? undefined : await this.perform(run, cue, act);
    return goesOn ? { status: 'proposed', proposalId: intent.key } : outcome;
  }

  private deny(act: Act, denial: Stopped): Outcome {
    if (denial !== act.judgement) act.judgement = { ...act.judgement, ...denial };
    this.world.tally.record(act);
    return { status: 'denied', error: { code: denial.code, message: denial.reason } };
  }

  private hold(run: SimulatedRun, cue: Asked, act: Act, holdMs: number): void {
    const { agenda } = this.setting;
    const { step, attempt } = cue.effect;
    this.world.tally.assume('held');
    agenda.at(agenda.now + holdMs, async () => {
      if (run.ended) return;
      const denial = await this.world.judgements.onRelease(act.intent);
      const outcome = denial ? this.deny(act, denial) : await this.perform(run, cue, act);
      this.world.runs.send(run, { type: 'outcome', step, attempt, outcome });
    });
  }

  private usesGate({ gates }: SimulatedRun, intent: Intent): boolean {
    const { gateId = '' } = intent;
    if (!gates || !mayUseGate(intent)) return false;
    return wasShown(gates.get(gateId), intent) && gates.delete(gateId);
  }

  private async perform(run: SimulatedRun, cue: Asked, act: Act): Promise<Outcome> {
    const result = await this.resultOf(run, cue, act);
    if (!(result instanceof Refusal)) {
      if (act.judgement.decision !== 'ask' && act.intent.risk !== 'read')
        this.world.tally.record(act);
      const finish = act.call.mocked ? undefined : cue.finish;
      return { status: 'done', result: finish ? finish(result as Json) : (result as Json) };
    }
    const { kind, code, message } = result;
    if (kind === 'forbidden')
      return this.deny(act, { decision: 'deny', code, reason: message, guardrail: code });
    act.call.outcome = 'failed';
    return { status: 'failed', error: { code, message } };
  }

  private async resultOf(run: SimulatedRun, cue: Asked, act: Act): Promise<unknown> {
    const { records, launches, runs } = this.world;
    const { intent, judgement } = act;
    const { verb, key, args } = intent;
    const decision = await records.handlers.get(verb)?.(intent as never);
    if (decision instanceof Refusal) return decision;
    if (decision) {
      this.world.emit(run, decision.events);
      return decision.result;
    }
    switch (verb) {
      case runPlaybook.name:
      case triggerAutomation.name: {
        const from = { parent: run, stepKey: cue.effect.step, chain: run.header.chain };
        const proposalId = judgement.decision === 'ask' ? key : undefined;
        const action = { ...intent, ...from, step: undefined, proposalId, mocked: run.mocked };
        return verb === runPlaybook.name
          ? launches.playbook(action as never)
          : launches.automation(action as never);
      }
      case passGate.name:
        (run.gates ??= new Map()).set(key, (args as Gate).next);
        return { proposalId: key, by: judgement.owner?.id ?? null, note: null };
      case awaitEvent.name:
        return this.await(run, cue, intent);
      case setState.name:
        runs.mergeState(run, (args as { values: JsonObject }).values);
        return null;
      case claimKey.name:
        return this.claim(run, args as { namespace: string; key: string });
      case notifyUser.name:
      case addressQuestion.name: {
        const { user = intent.actor.userId ?? '' } = args as { user?: string };
        const userId = this.setting.findUser(user)?.id;
        if (!userId) return notFound('user', user);
        return {
          id: key,
          userId,
          ...(this.repeats(userId, args as NewNotification) && { suppressed: true }),
        };
      }
      default:
        return MESSAGES.has(verb) ? mockResult(cue.execution) : this.mock(run, cue, act);
    }
  }

  private repeats(userId: string, notification: NewNotification): boolean {
    if (!notification.dedupe) return false;
    const time = new Date(this.setting.agenda.now).toISOString();
    const name = dedupeParts(userId, notification, time).join('\0');
    return this.notified.size === this.notified.add(name).size;
  }

  private mock(run: SimulatedRun, { effect, execution }: Asked, act: Act): Json {
    const standard = mockResult(execution);
    // A draft's step has moved on without the result.
    if (effect.proposal?.waits === false) return standard;
    run.mocked = act.call.mocked = true;
    this.world.tally.mocked(act.intent);
    const output = ownValue(this.setting.mocks, effect.nodeId)?.output;
    if (!output || !isJsonObject(standard)) return output ?? standard;
    // An agent's answer is the `result` of its output. A call's result is its output.
    return 'mocked' in standard ? { mocked: output.result ?? null } : { ...standard, ...output };
  }

  private async await(run: SimulatedRun, { effect }: Asked, intent: Intent): Promise<null> {
    const { waits, runs } = this.world;
    const { workspaceId, key: id, actor, args } = intent;
    const place = { id, workspaceId, runId: run.id, step: effect.step, retries: 0 };
    const sight = { startedBy: run.header.eventId, privateTo: actor.privateTo };
    const wait = { ...(args as EventWait), ...place, ...sight };
    run.onEnd.push(await waits.register(wait, (event) => runs.signal(run, effect.step, event)));
    return null;
  }

  private claim(run: SimulatedRun, { namespace, key }: { namespace: string; key: string }): Claim {
    const claimId = derivedId('claim', run.workspaceId, namespace, key);
    const ownerRunId = this.claims.get(claimId) ?? run.id;
    if (!this.claims.has(claimId)) {
      this.claims.set(claimId, run.id);
      run.onEnd.push(() => RELEASING.includes(run.ended) && this.claims.delete(claimId));
    }
    return { claimed: ownerRunId === run.id, claimId, ownerRunId };
  }
}
