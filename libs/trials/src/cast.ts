// Answers a dry run's cues from its test data.
import { type Moment, readAnswer, readValue } from '@playbus/answers';
import {
  awaitEvent,
  callHttp,
  callVerb,
  type EventWait,
  isJsonObject,
  type Json,
  type JsonObject,
  type LoggedEvent,
  MASK,
  ownValue,
  Refusal,
  runPlaybook,
  type StepMock,
  type TestData,
  textOf,
  triggerAutomation,
  type VerbCall,
} from '@playbus/contracts';
import { compileWait, type Wait } from '@playbus/firing';
import {
  type Cue,
  type Effect,
  mockResult,
  nodesIn,
  openQuestions,
  type Outcome,
  overlayOutput,
  partialAnswer,
  type Rehearsal,
  type Reply,
  type Runnable,
} from '@playbus/flow';
import { isBuiltInVerb, resolveCall, type ResolvedCall } from '@playbus/steps';
import { matchesPattern } from '@playbus/triggers';
import type { Records } from './records';
import type { Surroundings } from './surroundings';
import type { Verdicts } from './verdicts';

type Execution = Cue['execution'];

export class Cast {
  readonly mocked = new Set<string>();
  /** The executions that have been judged. */
  private readonly parts = new WeakMap<Execution, { effect: Effect; mock: StepMock }>();
  private readonly used = new Map<string, number>();
  /** That of the cue which is being answered. */
  private output?: JsonObject;

  constructor(
    private readonly run: Rehearsal,
    private readonly runnable: Runnable,
    private readonly data: TestData,
    private readonly records: Records,
    private readonly verdicts: Verdicts,
    private readonly workspace: Pick<Surroundings, 'user' | 'verb'>,
  ) {
    for (const node of nodesIn(run.flow.root)) {
      if (Object.hasOwn(data.mocks ?? {}, node.id)) overlayOutput(node, () => this.output);
    }
  }

  async answer(cue: Cue): Promise<Reply> {
    const { execution } = cue;
    if (cue.type === 'effect')
      return cue.effect.verb.name === callVerb.name
        ? this.performNamed(cue.effect, execution)
        : this.perform(cue.effect, execution);
    if (cue.type === 'question') return this.reply(execution);
    const { effect, mock = {} } = this.parts.get(execution) ?? {};
    this.output = mock.output;
    const step = execution.key;
    if (cue.type === 'proposal') {
      const status = mock.rejected ? 'rejected' : 'approved';
      return { type: 'decision', step, proposalId: cue.proposalId, status };
    }
    const value = effect && this.signalFor(effect, mock);
    return value && { type: 'signal', step, value };
  }

  /** As in a live run, policy judges the action that the verb's name comes to. */
  private async performNamed(effect: Effect, execution: Execution): Promise<Outcome> {
    const asked = effect.args as unknown as VerbCall;
    const known = isBuiltInVerb(asked.verb) ? undefined : await this.workspace.verb(asked.verb);
    const call = resolveCall(asked, known ? [known] : [], this.run.now);
    this.output = undefined;
    if (call instanceof Refusal)
      return { status: 'failed', error: { code: call.code, message: call.message } };
    if ('output' in call) return { status: 'done', result: call.output };
    const { verb, args } = call;
    const outcome = await this.perform({ ...effect, verb, risk: verb.risk, args }, execution, call);
    return outcome.status === 'done'
      ? { ...outcome, result: call.finish(outcome.result) }
      : outcome;
  }

  private async perform(
    effect: Effect,
    execution: Execution,
    call?: ResolvedCall,
  ): Promise<Outcome> {
    const { nodeId, verb, args, step } = effect;
    const known = this.parts.get(execution);
    const mock = known?.mock ?? this.nextMock(nodeId);
    this.parts.set(execution, { effect, mock });
    this.output = mock.output;
    if (known?.effect.verb.name !== verb.name) {
      const { decision, code, reason } = await this.verdicts.on(effect, this.run.now);
      if (decision === 'propose') return { status: 'proposed', proposalId: step };
      if (decision === 'deny')
        return { status: 'denied', error: { code: code as string, message: reason as string } };
    }
    if (effect.risk === 'gate')
      return {
        status: 'done',
        result: { proposalId: step, by: this.workspace.user.id, note: null },
      };
    const real = mock.error === undefined && this.records.answer(verb.name, args, this.run.now);
    const result = real
      ? await real
      : this.makeUp(effect, call ? call.mock() : mockResult(execution), mock);
    if (!(result instanceof Refusal)) return { status: 'done', result: result as Json };
    return { status: 'failed', error: { code: result.code, message: result.message } };
  }

  private makeUp(
    { nodeId, verb }: Effect,
    result: Json,
    { error, output }: StepMock,
  ): Json | Refusal {
    this.mocked.add(nodeId);
    if (error !== undefined) return new Refusal('invalid', 'failed', error);
    const status = verb.name === callHttp.name && output?.status;
    if (typeof status === 'number' && (status < 200 || status > 299))
      return new Refusal('invalid', 'http_status', `The answer was HTTP ${status}.`);
    // An agent's answer is in its output under two names.
    const answer = output && (output.result ?? Object.values(output)[0]);
    return isJsonObject(result) && 'mocked' in result && answer !== undefined
      ? { mocked: answer }
      : result;
  }

  private signalFor({ verb, args }: Effect, { event }: StepMock): JsonObject | undefined {
    if (verb.name === runPlaybook.name || verb.name === triggerAutomation.name)
      return {
        runId: 'mock',
        status: 'completed',
        stepsCompleted: 0,
        lastStepOutput: null,
        variables: {},
      };
    if (verb.name !== awaitEvent.name || !event) return undefined;
    const wait = args as unknown as EventWait;
    const { type, subjectId = null, data = {} } = event;
    const time = new Date(this.run.now).toISOString();
    const logged = { ...event, time, stream: 'mock', actor: {} } as unknown as LoggedEvent;
    if (!matchesPattern(wait.pattern, type) || !compileWait(wait as Wait)(logged)) return undefined;
    return { eventType: type, subjectId, data, userId: null, timestamp: time };
  }

  private reply({ key: step, nodeId }: Execution): Reply {
    const { state, now } = this.run;
    const question = openQuestions(state).find(({ id }) => id === step);
    const { answers = {} } = this.data;
    const name = [nodeId, question?.variable].find((one) => one && Object.hasOwn(answers, one));
    if (!question || !name) return undefined;
    const given = [ownValue(answers, name)].flat()[this.countUse(`answer ${name}`)] as Json;
    if (given === undefined) return undefined;
    const { variable, options, secure } = question;
    const input = this.runnable.inputs.find((one) => one.name === variable);
    const declaration = input ?? {
      type: options ? ('choice' as const) : ('any' as const),
      options,
    };
    const moment: Moment = { now, timezone: this.workspace.user.timezone, question: question.text };
    const text = textOf(given);
    const reading =
      typeof given === 'string'
        ? readAnswer(declaration, given, { ...moment, partial: partialAnswer(state, step) })
        : readValue(declaration, given, moment);
    const answer = { by: this.workspace.user.id, text: secure ? MASK : text };
    return {
      type: 'answer',
      step,
      answer,
      reading: secure && 'value' in reading ? { value: MASK } : reading,
    };
  }

  private nextMock(nodeId: string): StepMock {
    const { mocks = {} } = this.data;
    const all = Object.hasOwn(mocks, nodeId) ? [mocks[nodeId] ?? []].flat() : [];
    return all[this.countUse(`mock ${nodeId}`)] ?? all.at(-1) ?? {};
  }

  /** How often it had been used before. */
  private countUse(name: string): number {
    const before = this.used.get(name) ?? 0;
    this.used.set(name, before + 1);
    return before;
  }
}
