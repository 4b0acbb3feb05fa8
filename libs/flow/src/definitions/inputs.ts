import { type Declaration, type Moment, readValue } from '@playbus/answers';
import {
  didYouMean,
  invalid,
  type Json,
  type JsonObject,
  ownValue,
  type PathSegments,
  type Problem,
  Refusal,
} from '@playbus/contracts';
import { checkDeclaration } from './checks/declarations';
import { error, under } from './problems';
import type { Fields } from './schema/documents';

type Declared = NonNullable<Fields['params']>[number] | NonNullable<Fields['variables']>[string];

/** A value that a run can be given when it starts: one of `params`, or of `variables`. */
export interface Input extends Declaration {
  name: string;
  /** Where it is declared. */
  at: PathSegments;
  type: NonNullable<Declared['type']>;
  default?: unknown;
}

export const MAX_INPUTS = 1000;

/** For checks on save, where it matters only whether a value can be read. */
const ANY_MOMENT: Moment = { now: Date.UTC(2000, 0, 1), timezone: 'UTC' };

export function readInputs({ params = [], variables = {} }: Fields): Input[] {
  return [
    ...params.map((param, index): Input => ({ type: 'text', ...param, at: ['params', index] })),
    ...Object.entries(variables).map(([name, variable]): Input => ({
      type: 'any',
      ...variable,
      name,
      at: ['variables', name],
    })),
  ];
}

export function checkInputs(inputs: Input[]): Problem[] {
  const excess = inputs[MAX_INPUTS];
  if (excess) {
    return [
      error('too_many_inputs', excess.at, `There may be ${MAX_INPUTS} params and variables.`),
    ];
  }
  const problems: Problem[] = [];
  const seen = new Set<string>();
  for (const input of inputs) {
    const { name, at } = input;
    if (seen.has(name)) problems.push(error('duplicate_name', at, `"${name}" is declared twice.`));
    seen.add(name);
    const faults = checkDeclaration(input, at);
    problems.push(...faults);
    if (faults.length > 0) continue;
    const fallback = (input.default ?? null) as Json;
    if (fallback !== null) bind(input, fallback, ANY_MOMENT, [...at, 'default'], problems);
  }
  return problems;
}

/**
 * A run that starts by itself has only its trigger's `params`. `unfilled` collects the names that
 * have been reported, so that several triggers do not repeat one problem.
 */
export function checkUnattended(
  inputs: Input[],
  params: JsonObject,
  triggerAt: PathSegments,
  unfilled: Set<string>,
): Problem[] {
  const optional = inputs.map((input) => ({ ...input, required: false, default: undefined }));
  // A faulty declaration is reported where it stands, and cannot judge a value.
  const canBind = Object.keys(params).length > 0 && checkInputs(inputs).length === 0;
  const bound = canBind ? bindParams({ inputs: optional }, params, ANY_MOMENT) : {};
  const faults = bound instanceof Refusal ? (bound.problems ?? []) : [];
  const missing = inputs
    .filter((input) => input.required && isBlank(startingValue(input, params)))
    .filter(({ name }) => unfilled.size < unfilled.add(name).size)
    .map(({ name, at }) => {
      const message = `"${name}" is required, but nothing fills it when a trigger starts the run.`;
      const hint = "Ask for it, or give it a default, or a value under the trigger's params.";
      return error('unfilled_variable', at, message, hint);
    });
  return [...faults.map((fault) => ({ ...fault, path: under(triggerAt, fault.path) })), ...missing];
}

function startingValue({ name, default: fallback }: Input, given: JsonObject): unknown {
  return ownValue(given, name) ?? fallback ?? null;
}

function isBlank(value: unknown): boolean {
  return value === null || value === '';
}

/** A run's starting values: those given, read as their declared types, and the defaults. */
export function bindParams(
  { inputs }: { inputs: Input[] },
  given: JsonObject,
  moment: Moment,
): JsonObject | Refusal {
  const names = inputs.map(({ name }) => name);
  const problems = Object.keys(given)
    .filter((name) => !names.includes(name))
    .slice(0, 100)
    .map((name) => {
      const hint = didYouMean(name, names) ?? `It takes ${names.join(', ') || 'none'}.`;
      return error('unknown_param', ['params', name], `There is no param "${name}".`, hint);
    });
  const bound: [string, Json][] = [];
  for (const input of inputs) {
    const { name, required } = input;
    const at = ['params', name];
    const value = startingValue(input, given);
    if (required && isBlank(value)) {
      problems.push(error('missing_param', at, `"${name}" is required.`));
    } else if (value !== null) bound.push([name, bind(input, value as Json, moment, at, problems)]);
  }
  return problems.length > 0 ? invalid('invalid_params', problems) : Object.fromEntries(bound);
}

function bind(
  input: Input,
  given: Json,
  moment: Moment,
  at: PathSegments,
  problems: Problem[],
): Json {
  const reading = readValue(input, given, moment);
  if ('value' in reading) return reading.value;
  problems.push(error('invalid_param', at, `"${input.name}" does not fit. ${reading.problem}`));
  return null;
}
