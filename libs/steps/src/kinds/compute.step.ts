import { type Json, type JsonObject } from '@playbus/contracts';
import { compileValue, EvaluationFailure, type Evaluator, instantOf } from '@playbus/expressions';
import { z } from 'zod';
import { type Decision, done, fail } from '../decision';
import { defineStep } from '../define-step';
import { type Field, optional, orNull, type Reader, type Render } from '../fields/field';
import { isoTime } from '../fields/time';
import { choice, evaluateValue, value } from '../fields/values';

/** The arithmetic of expressions, so that a step and a placeholder never disagree. */
function operator(sign: '+' | '-' | '*' | '/'): Evaluator<Json> {
  return compileValue({
    kind: 'arithmetic',
    operator: sign,
    left: { kind: 'path', path: ['left'], offset: 0 },
    right: { kind: 'path', path: ['right'], offset: 0 },
  });
}

const OPERATORS = {
  add: operator('+'),
  subtract: operator('-'),
  multiply: operator('*'),
  divide: operator('/'),
};

function calculate(
  operation: keyof typeof OPERATORS,
  left?: Json,
  right?: Json,
): Json | EvaluationFailure {
  return OPERATORS[operation]({ lookup: (name) => (name === 'left' ? left : right), now: 0 });
}

function coalesce(values: Json[] = []): Decision {
  const result = values
    .map((candidate) => calculate('multiply', candidate, 1))
    .find((number) => !(number instanceof EvaluationFailure));
  return result === undefined
    ? fail('wrong_type', 'None of the values is a number.')
    : done({ result: result as Json });
}

const candidates: Field<Json[]> = {
  schema: z.array(z.unknown()),
  expects: 'a list',
  description: 'For `coalesce`, which gives the first that is a number. They may be missing.',
  required: true,
  compile(written: Json, reader: Reader): Render<Json[]> {
    const renders = (written as Json[]).map((one, index) =>
      orNull(evaluateValue(one, reader, [index])),
    );
    return (scope) => renders.map((render) => render(scope));
  },
};

export const compute = defineStep({
  type: 'compute',
  summary: 'Do one piece of arithmetic.',
  fields: {
    operation: choice(
      ['add', 'subtract', 'multiply', 'divide', 'coalesce', 'now'],
      "`now` gives the time of the run's event, or else of the step.",
    ),
    left: optional(value('The first operand.')),
    right: optional(value('The second operand.')),
    values: optional(candidates),
  },
  output: { result: 'The result.' },
  check(source, report) {
    const operation = typeof source.operation === 'string' ? source.operation.toLowerCase() : '';
    const operands = Object.hasOwn(OPERATORS, operation) ? ['left', 'right'] : [];
    for (const name of operation === 'coalesce' ? ['values'] : operands) {
      if (source[name] === undefined)
        report('missing_field', [name], `${operation} needs "${name}".`);
    }
  },
  plan({ operation, left, right, values }, situation) {
    if (operation === 'coalesce') return coalesce(values);
    if (operation === 'now') {
      const time = instantOf((situation.trigger.payload as JsonObject | undefined)?.timestamp);
      return done({ result: isoTime(time ?? situation.startedAt) });
    }
    const result = calculate(operation, left, right);
    return result instanceof EvaluationFailure
      ? fail(result.code, result.message)
      : done({ result });
  },
});
