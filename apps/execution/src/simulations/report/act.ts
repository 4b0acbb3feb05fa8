import {
  type Intent,
  isJsonObject,
  type Json,
  type JsonObject,
  type Reasoning,
  type SimulatedAction,
  type SimulatedCall,
  type SimulatedOutcome,
  storableText,
  stringifyJson,
} from '@playbus/contracts';
import type { Cue } from '@playbus/flow';
import type { Judgement } from '../engine/judgements';
import type { SimulatedRun } from '../engine/run';

/** Each of a run's many drafts repeats the calls that led to it, so those are kept small. */
const CALLS = { kept: 20, characters: 2000 };

type Frame = Cue['execution']['frame'];

/** An action that policy has ruled on. */
export interface Act {
  intent: Intent;
  judgement: Judgement;
  /** Its run had been given a made-up result before. */
  mocked: boolean;
  call: SimulatedCall;
  earlier(): SimulatedCall[];
  reasoning(): Reasoning;
}

/** Notes a call with its loop item, so that a draft lists none that was made for another record. */
export function noteCall(
  run: SimulatedRun,
  { effect, execution }: Extract<Cue, { type: 'effect' }>,
): Pick<Act, 'call' | 'earlier' | 'reasoning'> {
  const { nodeId, verb, args } = effect;
  const call: SimulatedCall = { nodeId, verb: verb.name, args, outcome: 'done', mocked: false };
  const byFrame = (run.calls ??= new WeakMap());
  const own = byFrame.get(execution.frame);
  if (!own) byFrame.set(execution.frame, [call]);
  else if (own.push(call) > CALLS.kept) own.shift();
  const within = (frame?: Frame): SimulatedCall[] =>
    frame ? [...within(frame.parent?.frame), ...(byFrame.get(frame) ?? [])] : [];
  return {
    call,
    earlier: () => within(execution.frame).filter((one) => one !== call),
    reasoning: () => effect.reasoning?.() ?? {},
  };
}

export function outcomeOf({ intent: { risk }, judgement }: Act): SimulatedOutcome {
  if (judgement.decision === 'deny') return 'blocked';
  if (judgement.decision !== 'ask') return 'performed';
  return risk === 'send' || risk === 'notify' ? 'draft' : 'approval';
}

const abridged = new WeakSet<SimulatedCall>();

function abridge(call: SimulatedCall): SimulatedCall {
  if (abridged.has(call)) return call;
  abridged.add(call);
  const text = stringifyJson(call.args);
  if (text.length > CALLS.characters)
    call.args = `${storableText(text.slice(0, CALLS.characters))}…`;
  return call;
}

function firstText(...values: (Json | undefined)[]): string | null {
  return values.find((value): value is string => typeof value === 'string' && value !== '') ?? null;
}

export function toSimulatedAction(act: Act, at: string, recipients: string[]): SimulatedAction {
  const { intent, judgement, call } = act;
  const outcome = outcomeOf(act);
  const args = intent.args as Json;
  const { subject, title, body, text, content, message }: JsonObject = isJsonObject(args)
    ? args
    : {};
  return {
    at,
    outcome,
    verb: intent.verb,
    args,
    definitionName: intent.step?.definitionName ?? '',
    nodeId: call.nodeId,
    recipient: recipients[0] ?? null,
    recipients,
    ownerId: judgement.owner?.id ?? null,
    subject: firstText(subject, title),
    message: firstText(body, text, content, message, title),
    reasoning: intent.reasoning ?? act.reasoning(),
    toolCalls: [...act.earlier(), call].slice(-CALLS.kept).map(abridge),
    ...(judgement.decision === 'deny' && {
      guardrail: judgement.guardrail,
      reason: judgement.reason,
    }),
    restsOnMock: act.mocked,
  };
}
