import {
  invalid,
  invalidField,
  type JsonObject,
  parseJson,
  type Refusal,
} from '@playbus/contracts';
import { bind, type ClosedFilter, EvaluationFailure, parseFilter } from '@playbus/expressions';

/** One brace opens a filter object; two open a placeholder, and so an expression. */
const OPENS_OBJECT = /^\s*\{(?!\{)/;

/** Reads the `filter` of a list: an expression, or a filter object as JSON. */
export function readFilter(text: string, now: number): ClosedFilter | Refusal {
  let written: string | JsonObject = text;
  try {
    if (OPENS_OBJECT.test(text)) written = parseJson(text) as JsonObject;
  } catch (error) {
    return invalidField('filter', 'bad_filter', `filter is not JSON: ${(error as Error).message}.`);
  }
  const { tree, problems } = parseFilter(written);
  if (problems.length > 0)
    return invalid(
      'bad_filter',
      problems.map((problem) => problem.toProblem(['filter'])),
    );
  const closed = bind(tree, { lookup: () => undefined, now });
  return closed instanceof EvaluationFailure
    ? invalidField('filter', 'bad_filter', closed.message)
    : closed;
}
