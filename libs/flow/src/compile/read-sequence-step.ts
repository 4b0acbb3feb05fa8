import {
  didYouMean,
  isJsonObject,
  type JsonObject,
  type PathSegments,
  VERB_NAME,
} from '@playbus/contracts';
import { instantOf } from '@playbus/expressions';
import { isBuiltInVerb, STEP_KINDS, type StepKind, whyUnsupported } from '@playbus/steps';
import type { Findings } from './context';
import { type Written, writtenIn } from './draft';
import { POLICY_OPTIONS } from './failure-policy';
import { readFields, readStep, type StepContent, unreadable } from './read-step';

const BY_KEYWORD = new Map(
  [...STEP_KINDS.values()].flatMap((kind) => (kind.keyword ? [[kind.keyword, kind] as const] : [])),
);

// Finqu's way to write it.
BY_KEYWORD.set('worker_type', STEP_KINDS.get('agent') as StepKind);

/** The keys that hold other steps, by the keyword or the tool that takes them. */
const NESTING = new Map([
  ['if', ['then', 'elif', 'else']],
  ['each', ['do']],
  ['loop', ['do']],
]);

/** `word` is the tool or the keyword that says what the step is. */
export function readSequenceStep(
  step: JsonObject,
  at: PathSegments,
  findings: Findings,
): StepContent & { word: string } {
  const { tool } = step;
  // Finqu's working steps may say that they are no gate.
  const isAgent = 'worker_type' in step || 'agent' in step;
  const keys = Object.keys(step).filter((key) => !isAgent || key !== 'require_approval');
  const keyword = tool === undefined ? keys.find((key) => BY_KEYWORD.has(key)) : 'tool';
  if (keyword === undefined) {
    explainUnknown(keys, at, findings);
    return { ...unreadable(), word: 'step' };
  }
  const word = typeof tool === 'string' ? tool : keyword;
  const head: Written = { name: keyword, value: step[keyword] ?? null, at: [...at, keyword] };
  const rest = writtenIn(step, at, [keyword, 'id', 'on_error', ...(NESTING.get(word) ?? [])]);
  const kind = BY_KEYWORD.get(keyword);
  if (!kind && namesVerb(tool, findings))
    return { ...readVerbStep(head, rest, at, findings), word };
  if (!kind) return { ...readStep('sequence', head, rest, at, findings), word };
  const main = Object.keys(kind.fields)[0] as string;
  const spelt: StepKind = { ...kind, aliases: { ...kind.aliases, [keyword]: main } };
  return { ...readFields(spelt, [...expand(head, step), ...rest], at, findings), word };
}

function namesVerb(tool: unknown, { context: { verbs = [] } }: Findings): boolean {
  if (typeof tool !== 'string' || !VERB_NAME.test(tool)) return false;
  if (STEP_KINDS.has(tool) || tool === 'output' || whyUnsupported(tool)) return false;
  if (verbs === 'any' || verbs.includes(tool) || isBuiltInVerb(tool)) return true;
  return didYouMean(tool, [...STEP_KINDS.keys()]) === undefined;
}

/** `tool: <verb>` is a `capability` step, whose other keys are the verb's input. */
function readVerbStep(
  head: Written,
  given: Written[],
  at: PathSegments,
  findings: Findings,
): StepContent {
  const isOwn = ({ name }: Written): boolean =>
    name === 'label' || Object.hasOwn(POLICY_OPTIONS, name);
  const input = given.filter((one) => !isOwn(one)).map(({ name, value }) => [name, value] as const);
  const fields = [
    { ...head, name: 'verbId' },
    { name: 'inputMapping', value: Object.fromEntries(input), at },
    ...given.filter(isOwn),
  ];
  return readFields(STEP_KINDS.get('capability') as StepKind, fields, at, findings);
}

/** What the value of a keyword says, where that is more than the kind's first field. */
function expand(head: Written, step: JsonObject): Written[] {
  const { name, value, at } = head;
  if ((name === 'wait' || name === 'agent') && isJsonObject(value)) return writtenIn(value, at);
  if (name === 'wait' && instantOf(value) !== undefined) return [{ ...head, name: 'until' }];
  if (name === 'playbook' && step.await === undefined)
    return [head, { name: 'await', value: true, at }];
  return [head];
}

function explainUnknown(keys: string[], at: PathSegments, findings: Findings): void {
  const refused = keys.find(whyUnsupported);
  if (refused) {
    findings.error(
      'unsupported',
      [...at, refused],
      whyUnsupported(refused) as string,
      'docs/steps.md lists the steps that there are.',
    );
    return;
  }
  const words = ['tool', ...BY_KEYWORD.keys()];
  const first = keys.find((key) => !['id', 'name', 'label', 'description'].includes(key));
  const near =
    first && (STEP_KINDS.has(first) ? `Write "tool: ${first}".` : didYouMean(first, words));
  const hint = near || `A step has one of the keys ${words.join(', ')}.`;
  findings.error(
    'unknown_step_kind',
    first ? [...at, first] : at,
    'This step does not say what it is.',
    hint,
  );
}
