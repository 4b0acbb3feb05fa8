import type { Json, JsonObject } from '@playbus/contracts';
import { InputFault } from '../decision';
import type { Fields, Reader } from '../fields/field';

function readerFor(name: string, source: JsonObject): Reader {
  return {
    name,
    source,
    isGraph: false,
    report(code, _at, message): never {
      throw new InputFault(code, `${name}: ${message}`);
    },
    adopt: (tree) => tree,
    adoptFilter: (tree) => tree,
    isConstant: () => false,
    constant: () => () => undefined,
    template: () => () => undefined,
    mentions: () => undefined,
    choosesHost: () => undefined,
  };
}

/** Renders a step's fields outside any flow, where they read only `values`. Throws an `InputFault`. */
export function renderFields(
  fields: Fields,
  source: JsonObject,
  values: JsonObject,
  now: number,
): JsonObject {
  const known = new Map(Object.entries(values));
  const scope = { now, lookup: (name: string): Json | undefined => known.get(name) };
  const input: JsonObject = {};
  for (const [name, field] of Object.entries(fields)) {
    const written = source[name];
    if (written === undefined) continue;
    input[name] = field.compile(written, readerFor(name, source))(scope, input) as Json;
  }
  return input;
}
