import {
  type ActiveTrigger,
  counted,
  type Json,
  type RunRequest,
  storableText,
  stringifyJson,
  TIME_UNITS,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import {
  compileValue,
  equalityKey,
  EvaluationFailure,
  type Evaluator,
  parseExpression,
  ParseProblem,
} from '@playbus/expressions';
import { eventTrigger, withWebhookBody } from '@playbus/flow';
import { LRUCache } from 'lru-cache';

type Excess = 'defer' | 'skip';

export type Rule =
  | { kind: 'debounce'; periodMs: number; timeoutMs?: number }
  | { kind: 'concurrency'; limit: number; excess: Excess }
  | { kind: 'throttle'; limit: number; periodMs: number; excess: Excess };

/** One limit that a fire must pass. Fires with the same trigger, kind and key share a `lane`. */
export type Gate = Rule & { lane: string; reason: string };

type Firing = Pick<RunRequest, 'payload' | 'record'>;

type KeyedRule = Rule & { key?: string };

export class KeyFailure {
  constructor(readonly message: string) {}
}

const compiledKeys = new LRUCache<string, Evaluator<Json>>({
  max: 10_000,
  memoMethod: (key): Evaluator<Json> => {
    const tree = parseExpression(key);
    return tree instanceof ParseProblem
      ? (): EvaluationFailure => new EvaluationFailure('missing_value', tree.message)
      : compileValue(tree);
  },
});

/** The throttle is last, so that nothing can bunch up the starts that it has spaced out. */
function rulesOf({ schedule, control = {} }: ActiveTrigger): KeyedRule[] {
  const { debounce, concurrency, throttle } = control;
  const overlap = schedule?.overlap ?? 'allow';
  const rules: KeyedRule[] = [];
  if (debounce) rules.push({ kind: 'debounce', ...debounce });
  if (overlap !== 'allow')
    rules.push({ kind: 'concurrency', limit: 1, excess: overlap === 'skip' ? 'skip' : 'defer' });
  else if (concurrency) rules.push({ kind: 'concurrency', excess: 'defer', ...concurrency });
  if (throttle) rules.push({ kind: 'throttle', ...throttle });
  return rules;
}

function spellPeriod(ms: number): string {
  const [unit, size] = TIME_UNITS.find(([, length]) => ms % length === 0) ?? ['ms', 1];
  return `${ms / size} ${unit}`;
}

function reasonFor(rule: Rule, forKey: string): string {
  if (rule.kind === 'debounce')
    return `The debounce gathers events${forKey} until none has come for ${spellPeriod(rule.periodMs)}.`;
  const { limit } = rule;
  if (rule.kind === 'throttle')
    return `The throttle allows ${counted(limit, 'start')} in ${spellPeriod(rule.periodMs)}${forKey}.`;
  return rule.excess === 'skip'
    ? 'An earlier run of this schedule was still under way, and its overlap is skip.'
    : `The concurrency limit is ${counted(limit, 'run')} at a time${forKey}.`;
}

function gateFor(
  { key, ...rule }: KeyedRule,
  triggerId: string,
  { payload, record }: Firing,
): Gate | KeyFailure {
  if (key === undefined)
    return { ...rule, lane: derivedId(triggerId, rule.kind), reason: reasonFor(rule, '') };
  const value = compiledKeys.memo(key)({
    lookup: (name) =>
      name === 'trigger' ? withWebhookBody(eventTrigger(payload, record)) : undefined,
    now: Date.parse(payload.timestamp as string),
  });
  if (value === null || value instanceof EvaluationFailure) {
    const cause = value?.message ?? 'It is null.';
    return new KeyFailure(`The ${rule.kind} key "${key}" cannot be worked out. ${cause}`);
  }
  const shown = storableText(stringifyJson(value).slice(0, 100));
  return {
    ...rule,
    lane: derivedId(triggerId, rule.kind, equalityKey(value)),
    reason: reasonFor(rule, ` for the key ${shown}`),
  };
}

/** The gates that a fire of this trigger must pass, in order. */
export function gatesFor(trigger: ActiveTrigger, fire: Firing): Gate[] | KeyFailure {
  const gates = rulesOf(trigger).map((rule) => gateFor(rule, trigger.id, fire));
  return gates.find((gate) => gate instanceof KeyFailure) ?? (gates as Gate[]);
}
