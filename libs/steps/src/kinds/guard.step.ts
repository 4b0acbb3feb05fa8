import type { Json, JsonObject, PathSegments } from '@playbus/contracts';
import { compileValue, equal, order, type Scope } from '@playbus/expressions';
import { z } from 'zod';
import { done, fail } from '../decision';
import { defineStep } from '../define-step';
import { parseEither } from '../fields/expressions';
import { type Field, orFault, orNull, parsed, type Reader, type Render } from '../fields/field';
import { evaluateValue, placeholder } from '../fields/values';

const isNumber = (value: Json): boolean => typeof value === 'number' || typeof value === 'bigint';
const lengthOf = (value: Json): number =>
  typeof value === 'string' || Array.isArray(value) ? [...value].length : NaN;

const TESTS: Record<string, (actual: Json, wanted: Json) => boolean> = {
  exists: (actual, wanted) => (actual !== null) === wanted,
  equals: equal,
  notEquals: (actual, wanted) => !equal(actual, wanted),
  arrayIncludes: (actual, wanted) =>
    Array.isArray(actual) && actual.some((item) => equal(item, wanted)),
  lengthEquals: (actual, wanted) => order(lengthOf(actual), wanted) === 0,
  minLength: (actual, wanted) => order(lengthOf(actual), wanted) >= 0,
  numberGte: (actual, wanted) => isNumber(actual) && order(actual, wanted) >= 0,
  numberLte: (actual, wanted) => isNumber(actual) && order(actual, wanted) <= 0,
};

const bound = z.union([z.number(), z.bigint(), placeholder]).optional();
const anything = z.unknown().optional();

const checkSchema = z.strictObject({
  path: z.string().optional(),
  message: z.string().optional(),
  exists: z.boolean().optional(),
  equals: anything,
  notEquals: anything,
  arrayIncludes: anything,
  lengthEquals: bound,
  minLength: bound,
  numberGte: bound,
  numberLte: bound,
  anyOf: z
    .array(z.strictObject({ path: z.string(), equals: z.unknown() }))
    .min(1)
    .optional(),
});

type Finding = { path: string; actual: Json; passed: boolean; message?: string };

function compileCheck(
  check: JsonObject,
  reader: Reader,
  at: PathSegments,
): (scope: Scope) => Finding {
  const path = (check.path ?? '') as string;
  const tests = Object.entries(TESTS)
    .filter(([name]) => check[name] !== undefined)
    .map(([name, test]) => ({
      test,
      wanted: orFault(evaluateValue(check[name] ?? null, reader, [...at, name])),
    }));
  const options = (check.anyOf as JsonObject[] | undefined)?.map((option, index) =>
    compileCheck(option, reader, [...at, 'anyOf', index]),
  );
  if (tests.length === 0 ? !options : !path) {
    const hint = `The tests are ${Object.keys(TESTS).join(', ')} and anyOf.`;
    reader.report('missing_field', at, 'A check needs a "path" and a test.', hint);
  }
  const pathAt = [...at, 'path'];
  const read = orNull(
    compileValue(reader.adopt(parsed(parseEither(path || 'null'), reader, pathAt), pathAt)),
  );
  const message = orFault(
    evaluateValue(check.message ?? `The check on "${path}" failed.`, reader, [...at, 'message']),
  );
  return (scope) => {
    const actual = read(scope);
    const passed =
      tests.every(({ test, wanted }) => test(actual, wanted(scope))) &&
      (options?.some((option) => option(scope).passed) ?? true);
    return passed
      ? { path, actual, passed }
      : { path, actual, passed, message: String(message(scope)) };
  };
}

const checks: Field<Finding[]> = {
  schema: z.array(checkSchema).min(1),
  expects: 'a list of checks',
  description:
    `Each has a \`path\`, a \`message\` and any of ${Object.keys(TESTS).join(', ')}, ` +
    'and `anyOf`, a list of `{path, equals}`. Types must match.',
  required: true,
  compile(written: Json, reader: Reader): Render<Finding[]> {
    const all = (written as JsonObject[]).map((check, index) =>
      compileCheck(check, reader, [index]),
    );
    return (scope) => {
      const findings: Finding[] = [];
      // A later check may rely on an earlier one, so the first that fails is the last.
      for (const check of all) if (findings.at(-1)?.passed !== false) findings.push(check(scope));
      return findings;
    };
  },
};

export const guard = defineStep({
  type: 'guard',
  summary: 'End the run as `blocked_by_policy` unless every check passes.',
  steers: true,
  fields: { checks },
  output: { status: '`passed`.', checks: 'How many checks there were.' },
  plan({ checks }) {
    const message = checks.at(-1)?.message;
    if (message === undefined) return done({ status: 'passed', checks: checks.length });
    return { ...fail('guard_failed', message), blocked: true };
  },
});
