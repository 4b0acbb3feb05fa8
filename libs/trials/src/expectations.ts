import {
  type DryRun,
  formatPath,
  isJsonObject,
  type Json,
  type JsonObject,
  ownValue,
  type PathSegments,
  sameJson,
} from '@playbus/contracts';

export interface Mismatch {
  path: string;
  expected: Json;
  /** Absent if there is no such value. */
  actual?: Json;
}

/** An object may have more keys than are expected. A list must have exactly the items, in order. */
function compare(expected: Json, actual: Json | undefined, at: PathSegments): Mismatch[] {
  if (isJsonObject(expected) && isJsonObject(actual)) {
    return Object.entries(expected).flatMap(([key, value]) =>
      compare(value, ownValue(actual, key), [...at, key]),
    );
  }
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length === actual.length)
    return expected.flatMap((item, index) => compare(item, actual[index], [...at, index]));
  return sameJson(expected, actual ?? null) ? [] : [{ path: formatPath(at), expected, actual }];
}

export function mismatches(expected: JsonObject, run: DryRun): Mismatch[] {
  const actual = {
    ...run,
    actions: run.actions.map(({ verb, decision, nodeId, args, ...rest }) => ({
      verb,
      decision,
      nodeId,
      args,
      ...rest,
    })),
    steps: Object.fromEntries(run.steps.map((step) => [step.nodeId, step])),
    says: run.conversation
      .filter(({ kind }) => kind === 'say' || kind === 'end')
      .map(({ text }) => text),
  };
  // A scenario must not pass over a failure, or a trigger that did not fire, unless it says so.
  const hasFailed = run.status === 'failed' && expected.error === undefined;
  const implied =
    expected.status === undefined ? { fired: true, ...(hasFailed && { status: 'completed' }) } : {};
  return compare({ ...implied, ...expected } as JsonObject, actual as unknown as JsonObject, []);
}
