import {
  didYouMean,
  formatPath,
  isJsonObject,
  type Json,
  type JsonObject,
  ownValue,
  type Problem,
} from '@playbus/contracts';
import { z } from 'zod';

const checkers = new WeakMap<JsonObject, z.ZodType>();

function mapLeaves(value: Json, change: (leaf: Json, key: string) => Json | undefined): Json {
  if (Array.isArray(value)) return value.map((item) => mapLeaves(item, change));
  if (!isJsonObject(value)) return change(value, '') ?? null;
  const members = Object.entries(value).flatMap(([key, item]) => {
    const changed = item && typeof item === 'object' ? mapLeaves(item, change) : change(item, key);
    return changed === undefined ? [] : [[key, changed] as const];
  });
  return Object.fromEntries(members);
}

/** Zod takes no integer beyond 2^53, so the nearest that it does take stands in. */
function withinRange(leaf: Json): Json {
  return typeof leaf === 'bigint' ? Math.sign(Number(leaf)) * Number.MAX_SAFE_INTEGER : leaf;
}

/** Patterns are left to the other side: an outside server's could take for ever to match. */
function checkerOf(parameters: JsonObject): z.ZodType {
  const schema = mapLeaves(parameters, (leaf, key) =>
    key === 'pattern' || key === 'format' ? undefined : withinRange(leaf),
  );
  try {
    return z.fromJSONSchema(schema as Parameters<typeof z.fromJSONSchema>[0]);
  } catch {
    // It uses a keyword that zod lacks, such as `not`. The server that wrote it checks it.
    return z.unknown();
  }
}

function issuesOf(parameters: JsonObject, input: JsonObject): z.core.$ZodIssue[] {
  const checker = checkers.get(parameters) ?? checkerOf(parameters);
  checkers.set(parameters, checker);
  return checker.safeParse(mapLeaves(input, withinRange)).error?.issues ?? [];
}

/** Models and editors write null for what they leave out. */
export function withoutNulls(parameters: JsonObject, input: JsonObject): JsonObject {
  if (!Object.values(input).includes(null)) return input;
  const unfit = new Set(issuesOf(parameters, input).map(({ path }) => path[0]));
  return Object.fromEntries(
    Object.entries(input).filter(([name, value]) => value !== null || !unfit.has(name)),
  );
}

/** Where an input does not fit a verb's JSON Schema. No message repeats a value. */
export function checkInput(parameters: JsonObject, input: JsonObject): Problem[] {
  const names = Object.keys(isJsonObject(parameters.properties) ? parameters.properties : {});
  return issuesOf(parameters, input).flatMap((issue): Problem[] => {
    const path = formatPath(issue.path);
    if (issue.code === 'unrecognized_keys' && !path) {
      return issue.keys.map((key) => {
        const hint = didYouMean(key, names) ?? `It takes ${names.join(', ') || 'none'}.`;
        const message = `There is no parameter "${key}". ${hint}`;
        return { severity: 'error', code: 'unknown_parameter', path: key, message };
      });
    }
    return issue.path.length === 1 && ownValue(input, String(issue.path[0])) === undefined
      ? [{ severity: 'error', code: 'missing_parameter', path, message: `"${path}" is required.` }]
      : [{ severity: 'error', code: 'invalid_parameter', path, message: `${issue.message}.` }];
  });
}
