import type { Json, JsonObject } from '@playbus/contracts';
import type { Path } from '../syntax/tree';
import { compileValue } from './compile';
import { EvaluationFailure } from './failure';

/** Reads a field of a record as a filter does. Undefined if it has no value. */
export function compileField(path: Path): (record: object, now: number) => Json | undefined {
  const read = compileValue({ kind: 'path', path, offset: 0 });
  return (record, now) => {
    const value = read({ lookup: () => undefined, now, record: record as JsonObject });
    return value instanceof EvaluationFailure ? undefined : value;
  };
}
