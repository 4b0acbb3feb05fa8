import { formatPath, type Json, type JsonObject, type PathSegments } from '@playbus/contracts';
import { type Expression, rewritePaths } from '@playbus/expressions';
import type { Field, Reader, Render } from '@playbus/steps';
import type { Place } from '../interpreter/state';
import { own, PlaceScope } from './bindings';
import type { Findings } from './context';
import type { Written } from './draft';
import type { Names } from './names';

export interface CompiledFields {
  resolve: (place: Place) => JsonObject;
  choosesHost: boolean;
  /** The step's filter, as it was written. */
  filter?: Expression;
}

export function compileFields(
  fields: Record<string, Field<unknown>>,
  given: { fields: Map<string, Written>; source: JsonObject },
  names: Names,
  findings: Findings,
): CompiledFields {
  const renders: [string, Render<unknown>][] = [];
  const compiled: CompiledFields = {
    choosesHost: false,
    resolve(place: Place): JsonObject {
      const scope = new PlaceScope(names.view, place);
      const input: JsonObject = {};
      for (const [name, render] of renders) {
        const value = render(scope, input);
        if (value !== undefined) input[name] = value as Json;
      }
      return input;
    },
  };
  for (const [name, field] of Object.entries(fields)) {
    const written = given.fields.get(name);
    if (!written) continue;
    const reader = readerFor(written, given.source, names, compiled, findings);
    renders.push([name, field.compile(written.value, reader)]);
  }
  return compiled;
}

function readerFor(
  { name, at }: Written,
  source: JsonObject,
  names: Names,
  compiled: CompiledFields,
  findings: Findings,
): Reader {
  const adopt = (tree: Expression, base: PathSegments, inFilter: boolean): Expression =>
    rewritePaths(tree, (reference) =>
      names.resolve(reference, inFilter, ([code, message, hint], mild) =>
        findings[mild ? 'warning' : 'error'](
          code,
          [...at, ...base, ...reference.at],
          message,
          hint,
        ),
      ),
    );
  return {
    name,
    source,
    report: (code, within, message, hint) =>
      findings.error(code, [...at, ...within], message, hint),
    adopt: (tree, base = []) => adopt(tree, base, false),
    adoptFilter(tree: Expression): Expression {
      compiled.filter = tree;
      return adopt(tree, [], true);
    },
    isConstant: (constant) => names.isConstant(constant),
    constant(constant: string): ReturnType<Reader['constant']> {
      findings.constants.add(constant);
      return (scope) => own((scope as PlaceScope).place.state.start.constants, constant);
    },
    mentions: (kind, named) =>
      findings.references.push({ kind, name: named, path: formatPath(at) }),
    choosesHost(): void {
      compiled.choosesHost = true;
    },
  };
}
