// From a verb's name and an input to the action that governance is asked about.
import {
  didYouMean,
  invalid,
  type Json,
  type JsonObject,
  Refusal,
  type Verb,
  type VerbCall,
  type VerbInfo,
} from '@playbus/contracts';
import { type Decision, InputFault } from '../decision';
import type { Situation, StepKind } from '../define-step';
import { BUILT_IN_KINDS, builtInVerbs } from './built-in';
import { checkInput, withoutNulls } from './check-input';
import { renderFields } from './render-fields';

export interface ResolvedCall {
  /** With the risk that governance is told. */
  verb: Verb<never, unknown>;
  args: JsonObject;
  /** What the caller gets of the action's result. */
  finish(result: Json): Json;
  /** Stands in for the action's result when nothing may really be done. Pass it to `finish`. */
  mock(): Json;
}

/** The action of a capability's verb. Its arguments are its input. */
export function outsideVerb({ name, risk }: Pick<VerbInfo, 'name' | 'risk'>): Verb<never, unknown> {
  return { owner: 'execution', name, risk };
}

/**
 * `known` are the workspace's verbs, or those of them that have this name; built-in ones need not
 * be among them. `output` is the answer of a call that has nothing to do.
 */
export function resolveCall(
  { verb: name, input: given, readOnly }: VerbCall,
  known: readonly VerbInfo[],
  now: number,
): ResolvedCall | { output: Json } | Refusal {
  const all = [...builtInVerbs(), ...known];
  const verb = all.find((one) => one.name === name);
  if (!verb) {
    const hint =
      didYouMean(
        name,
        all.map((one) => one.name),
      ) ?? '';
    return new Refusal('not_found', 'unknown_verb', `There is no verb "${name}". ${hint}`.trim());
  }
  if (!verb.enabled) return notEnabled(verb);
  if (readOnly && verb.risk !== 'read')
    return new Refusal('conflict', 'verb_writes', `"${name}" writes, and only reads are allowed.`);
  const input = withoutNulls(verb.parameters, given);
  const problems = checkInput(verb.parameters, input);
  if (problems.length > 0) return invalid('invalid_input', problems);
  const kind = BUILT_IN_KINDS.get(name);
  if (!kind)
    return { verb: outsideVerb(verb), args: input, finish: (result) => result, mock: () => ({}) };
  try {
    return planBuiltIn(kind, input, now);
  } catch (error) {
    if (error instanceof InputFault) return new Refusal('invalid', error.code, error.message);
    throw error;
  }
}

export function notEnabled({ name, capability }: VerbInfo): Refusal {
  const message = `The verb "${name}" is not enabled. Enable it with: playbus capability enable "${capability}"`;
  return new Refusal('conflict', 'verb_not_enabled', message);
}

function planBuiltIn(
  kind: StepKind,
  given: JsonObject,
  now: number,
): ResolvedCall | { output: Json } {
  kind.check?.(given, (code, _at, message) => {
    throw new InputFault(code, message);
  });
  // Each value arrives through a placeholder, so that braces in it stay text. A filter is a language.
  const source = Object.entries(given).map(([name, value]) => [
    name,
    name === 'filter' ? value : `{{ input["${name}"] }}`,
  ]);
  const input = renderFields(kind.fields, Object.fromEntries(source), { input: given }, now);
  const situation: Situation = {
    startedAt: now,
    since: now,
    trigger: {},
    automation: {},
    userId: undefined,
    recordKey: undefined,
    transcript: [],
  };
  const decision = kind.plan(input, situation);
  if (decision.type !== 'perform') return { output: outputOf(decision) };
  return {
    verb: decision.verb,
    args: decision.args,
    finish: (result) => (kind.finish ? outputOf(kind.finish(result, input, situation)) : result),
    mock: () => kind.mock?.(input) ?? null,
  };
}

function outputOf(decision: Decision): Json {
  if (decision.type === 'fail') throw new InputFault(decision.code, decision.message);
  return decision.type === 'done' ? decision.output : null;
}
