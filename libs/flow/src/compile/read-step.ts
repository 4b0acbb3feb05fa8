// Sorts the keys of a step into its kind's fields, whichever shape they were written in.
import { didYouMean, isJsonObject, type Json, type PathSegments } from '@playbus/contracts';
import {
  type Field,
  STEP_KINDS,
  type StepKind,
  whyUnsupported,
  writtenFields,
} from '@playbus/steps';
import { checkValue, unknownKey } from './check-value';
import type { Findings } from './context';
import { type DraftStep, type Written, writtenIn } from './draft';
import { DEFAULT_POLICY, POLICY_OPTIONS, readPolicy } from './failure-policy';

export type Shape = 'graph' | 'sequence';
export type StepContent = Pick<DraftStep, 'kind' | 'fields' | 'source' | 'policy'>;

const NOTES = ['label', 'name', 'description'];

export function unreadable(): StepContent {
  return { fields: new Map(), source: {}, policy: DEFAULT_POLICY };
}

/** `type` names the kind; `at` is where its fields are, or would be. */
export function readStep(
  shape: Shape,
  type: Written,
  given: Written[],
  at: PathSegments,
  findings: Findings,
): StepContent {
  if (type.value === 'output') return readOutput(given, at, findings);
  const kinds = [...STEP_KINDS.values()].filter(({ only = shape }) => only === shape);
  const code = shape === 'graph' ? 'unknown_node_type' : 'unknown_tool';
  const kind = findKind(type, kinds, code, findings, ['output']);
  return kind ? readFields(kind, given, at, findings) : unreadable();
}

function findKind(
  { value, at }: Written,
  kinds: StepKind[],
  code: string,
  findings: Findings,
  others: string[] = [],
): StepKind | undefined {
  const kind = kinds.find(({ type }) => type === value);
  if (kind) return kind;
  const name = typeof value === 'string' ? value : '';
  const reason = whyUnsupported(name);
  const known = [...kinds.map(({ type }) => type), ...others];
  const message = name
    ? `There is no kind of step called "${name}".`
    : `"${String(at.at(-1))}" must name a kind of step.`;
  if (reason)
    findings.error('unsupported', at, reason, 'docs/steps.md lists the steps that there are.');
  else
    findings.error(
      code,
      at,
      message,
      didYouMean(name, known) ?? `The kinds are ${known.join(', ')}.`,
    );
  return undefined;
}

/** Synap's `output` node, in which `outputType` names the kind and `config` has its fields. */
function readOutput(given: Written[], at: PathSegments, findings: Findings): StepContent {
  const find = (name: string, value: Json): Written =>
    given.find((one) => one.name === name && one.value !== null) ?? {
      name,
      value,
      at: [...at, name],
    };
  const outputs = [...STEP_KINDS.values()].filter(({ isOutput }) => isOutput);
  const kind = findKind(find('outputType', null), outputs, 'output_bad_outputType', findings);
  const known = ['outputType', 'config', ...Object.keys(POLICY_OPTIONS), ...NOTES];
  for (const { name, at } of given)
    if (!known.includes(name)) unknownKey(name, at, known, findings);
  const config = find('config', {});
  if (!isJsonObject(config.value)) {
    findings.error('invalid_field', config.at, '"config" must be keys with values.');
    return unreadable();
  }
  if (!kind) return unreadable();
  const fields =
    kind.type === 'set_state'
      ? [{ ...config, name: 'values' }]
      : writtenIn(config.value, config.at);
  const options = given.filter(({ name }) => Object.hasOwn(POLICY_OPTIONS, name));
  return readFields(kind, [...fields, ...options], config.at, findings);
}

export function readFields(
  kind: StepKind,
  given: Written[],
  at: PathSegments,
  findings: Findings,
): StepContent {
  const wrapper = kind.wrapping?.(
    Object.fromEntries(given.map(({ name, value }) => [name, value])),
  );
  if (wrapper)
    return readFields(
      wrapper,
      given.flatMap((one) => unwrapped(one, findings)),
      at,
      findings,
    );
  const declared = new Map(Object.entries(writtenFields(kind)));
  const { own, options } = sortKeys(kind, declared, given, findings);
  const asWritten = Object.fromEntries([...own].map(([name, { value }]) => [name, value]));
  const source = kind.respell?.(asWritten) ?? asWritten;
  const fields = new Map<string, Written>();
  for (const [name, field] of declared) {
    const value = source[name];
    if (value === undefined) {
      const hint = `It must be ${field.expects}. ${field.description}`;
      if (field.required)
        findings.error(
          field.missingCode ?? 'missing_field',
          [...at, name],
          `The step needs "${name}".`,
          hint,
        );
      continue;
    }
    // A value that was respelt is reported where the author put it.
    const origin =
      asWritten[name] === value ? undefined : [...own.values()].find((one) => one.value === value);
    const written = { ...(origin ?? own.get(name) ?? { name, at }), value };
    if (checkValue(written, field.schema, field.expects, findings)) fields.set(name, written);
  }
  kind.check?.(source, (code, [name, ...rest], message, hint) => {
    const place = name === undefined ? at : (own.get(name as string)?.at ?? [...at, name]);
    findings.error(code, [...place, ...rest], message, hint);
  });
  return { kind, fields, source, policy: readPolicy(options, findings) };
}

function unwrapped(written: Written, findings: Findings): Written[] {
  const { name, value, at } = written;
  if (name !== 'payload') return [written];
  if (isJsonObject(value)) return writtenIn(value, at);
  if (value !== null) findings.error('invalid_field', at, '"payload" must be keys with values.');
  return [];
}

function sortKeys(
  kind: StepKind,
  declared: Map<string, Field<unknown>>,
  given: Written[],
  findings: Findings,
): { own: Map<string, Written>; options: Written[] } {
  const aliases = new Map(Object.entries(kind.aliases ?? {}));
  const policyKeys = kind.mock ? Object.keys(POLICY_OPTIONS) : ['errorHandling'];
  const own = new Map<string, Written>();
  const options: Written[] = [];
  for (const written of given) {
    const { name, at } = written;
    const main = aliases.get(name) ?? name;
    const field = declared.get(main);
    const twin = own.get(main);
    if (field && isLeftEmpty(written, field)) continue;
    if (twin) {
      findings.error(
        'duplicate_field',
        at,
        `"${name}" and "${twin.name}" are the same field.`,
        'Keep one of them.',
      );
    } else if (field || kind.labels?.includes(name)) {
      own.set(main, written);
    } else if (policyKeys.includes(name)) {
      options.push(written);
    } else if (kind.unsupported?.includes(name) || whyUnsupported(name)) {
      if (written.value)
        findings.error('unsupported', at, `Playbus does not support "${name}" on this step.`);
    } else if (!NOTES.includes(name)) {
      unknownKey(
        name,
        at,
        [...declared.keys(), ...aliases.keys(), ...policyKeys, 'label'],
        findings,
      );
    }
  }
  return { own, options };
}

/** Editors write null or "" for a field that was not filled in. */
function isLeftEmpty({ value }: Written, { schema }: Field<unknown>): boolean {
  return (value === null || value === '') && !schema.safeParse(value).success;
}
