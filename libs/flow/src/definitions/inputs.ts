import {
  didYouMean,
  invalid,
  type Json,
  type JsonObject,
  parseJson,
  type PathSegments,
  type Problem,
  Refusal,
} from '@playbus/contracts';
import { z } from 'zod';
import { error, under } from './problems';
import type { Fields } from './schema/documents';

type Declared = NonNullable<Fields['params']>[number] | NonNullable<Fields['variables']>[string];

/** A value that a run can be given when it starts: one of `params`, or of `variables`. */
export interface Input {
  name: string;
  /** Where it is declared. */
  at: PathSegments;
  type: NonNullable<Declared['type']>;
  options?: (string | number)[];
  pattern?: string;
  default?: unknown;
  required?: boolean;
}

interface Reader {
  expected: string;
  read(value: Json, input: Input): Json | undefined;
}

export const MAX_INPUTS = 1000;

const NUMBER = /^-?(0|[1-9]\d{0,99})(\.\d+)?([eE][+-]?\d{1,2})?$/;

function asText(value: Json): string | undefined {
  return typeof value === 'object' ? undefined : String(value);
}

function formatted(expected: string, format: () => z.ZodType<string>): Reader {
  return { expected, read: (value) => format().safeParse(asText(value)?.trim()).data };
}

const text: Reader = { expected: 'text', read: asText };

// A command line has only text, so each type also takes its value spelt out.
const READERS: Record<Input['type'], Reader> = {
  any: { expected: 'anything', read: (value) => value },
  text,
  custom: text,
  code: text,
  entity: { expected: "an entity's id", read: (value) => asText(value) || undefined },
  number: {
    expected: 'a number, such as 1250.5',
    read: (value) => {
      if (typeof value === 'number' || typeof value === 'bigint') return value;
      return typeof value === 'string' && NUMBER.test(value.trim())
        ? parseJson(value.trim())
        : undefined;
    },
  },
  boolean: {
    expected: 'true or false',
    read: (value) => {
      const word = asText(value)?.trim() ?? '';
      return /^(true|yes|false|no)$/i.test(word) ? /^[ty]/i.test(word) : undefined;
    },
  },
  choice: {
    expected: 'one of its options',
    read: (value, { options = [] }) =>
      options.find((option) => String(option) === asText(value)) ??
      options.find((option) => String(option).toLowerCase() === asText(value)?.toLowerCase()),
  },
  email: formatted('an email address', () => z.email({ pattern: z.regexes.unicodeEmail })),
  date: formatted('a date, such as 2027-01-31', () => z.iso.date()),
  datetime: formatted('a time with its offset, such as 2027-01-31T09:00:00Z', () =>
    z.iso.datetime({ offset: true }),
  ),
};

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
    const { name, at, type, options, pattern } = input;
    if (seen.has(name)) problems.push(error('duplicate_name', at, `"${name}" is declared twice.`));
    seen.add(name);
    if (type === 'choice' && !options) {
      problems.push(error('missing_field', [...at, 'options'], 'A choice needs options.'));
    } else if (type !== 'choice' && options) {
      const hint = 'Add "type: choice".';
      problems.push(error('invalid_field', [...at, 'options'], 'Only a choice has options.', hint));
    }
    try {
      new RegExp(pattern ?? '');
    } catch (cause) {
      problems.push(error('invalid_pattern', [...at, 'pattern'], `${(cause as Error).message}.`));
      continue;
    }
    const fallback = (input.default ?? null) as Json;
    if (fallback !== null) readValue(input, fallback, [...at, 'default'], problems);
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
  const bound = canBind ? bindParams({ inputs: optional }, params) : {};
  const faults = bound instanceof Refusal ? (bound.problems ?? []) : [];
  const missing = inputs
    .filter((input) => input.required && isBlank(startingValue(input, params)))
    .filter(({ name }) => unfilled.size < unfilled.add(name).size)
    .map(({ name, at }) => {
      const message = `"${name}" is required, but nothing fills it when a trigger starts the run.`;
      const hint = "Give it a default, or a value under the trigger's params.";
      return error('unfilled_variable', at, message, hint);
    });
  return [...faults.map((fault) => ({ ...fault, path: under(triggerAt, fault.path) })), ...missing];
}

function startingValue({ name, default: fallback }: Input, given: JsonObject): unknown {
  return (Object.hasOwn(given, name) ? given[name] : null) ?? fallback ?? null;
}

function isBlank(value: unknown): boolean {
  return value === null || value === '';
}

/** A run's starting values: those given, read as their declared types, and the defaults. */
export function bindParams(
  { inputs }: { inputs: Input[] },
  given: JsonObject,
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
    } else if (value !== null) bound.push([name, readValue(input, value as Json, at, problems)]);
  }
  return problems.length > 0 ? invalid('invalid_params', problems) : Object.fromEntries(bound);
}

function readValue(input: Input, given: Json, at: PathSegments, problems: Problem[]): Json {
  const { name, type, options, pattern } = input;
  const value = READERS[type].read(given, input);
  const refuse = (rule: string): number =>
    problems.push(error('invalid_param', at, `"${name}" must ${rule}.`));
  if (value === undefined) {
    refuse(`be ${options ? `one of ${options.join(', ')}` : READERS[type].expected}`);
  } else if (pattern && !new RegExp(`^(?:${pattern})$`).test(asText(value) ?? '')) {
    refuse(`match the pattern ${pattern}`);
  }
  return value ?? null;
}
