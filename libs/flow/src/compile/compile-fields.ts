import {
  formatPath,
  type Json,
  type JsonObject,
  memberOf,
  type PathSegments,
} from '@playbus/contracts';
import {
  type Expression,
  type Path,
  type Reference,
  rewritePaths,
  withBareWords,
} from '@playbus/expressions';
import { type Field, markSecrets, type Reader, type Render } from '@playbus/steps';
import type { Place } from '../interpreter/state';
import { PlaceScope } from './bindings';
import type { Findings } from './context';
import { doubtsAbout } from './doubtful-filters';
import type { Written } from './draft';
import { bindTemplate } from './message-templates';
import type { Names } from './names';
import { plainSecrets } from './secrets';
import { SecureUses } from './secure-variables';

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
  const secrets = new Set<string>();
  const secure = new SecureUses(secrets);
  const resolve = (place: Place, markers?: JsonObject): JsonObject => {
    const scope = new PlaceScope(names.view, place, markers);
    const input: JsonObject = {};
    for (const [name, render] of renders) {
      const value = render(scope, input);
      if (value !== undefined) input[name] = value as Json;
    }
    return input;
  };
  const compiled: CompiledFields = { choosesHost: false, resolve };
  for (const [name, field] of Object.entries(fields)) {
    const written = given.fields.get(name);
    if (!written) continue;
    const reader = readerFor(
      written,
      given.source,
      names,
      compiled,
      findings,
      (tree, reference) => secure.admit(field, written.value, tree, reference),
      field.takesSecrets && secrets,
    );
    renders.push([name, field.compile(written.value, reader)]);
  }
  if (secrets.size > 0) {
    compiled.resolve = (place): JsonObject =>
      markSecrets([...secrets], (markers) => resolve(place, markers), secure.slots(place));
  }
  compiled.resolve = secure.passing(compiled.resolve);
  return compiled;
}

/** `secrets` collects those that the field sends. Without it, the field may hold none. */
function readerFor(
  { name, at }: Written,
  source: JsonObject,
  names: Names,
  compiled: CompiledFields,
  findings: Findings,
  admitSecure: (tree: Expression, reference: Reference) => Path | undefined,
  secrets?: Set<string>,
): Reader {
  const adopt = (tree: Expression, base: PathSegments, inFilter: boolean): Expression => {
    const sent = new Set(secrets && plainSecrets(tree));
    const words = new Set<Path>();
    const isWord = (path: Path): boolean => names.bindWord(path) && Boolean(words.add(path));
    const read = findings.isGraph && !inFilter ? withBareWords(tree, isWord) : tree;
    names.trees.push({ tree: read, at: [...at, ...base], inFilter });
    return rewritePaths(read, (reference) => {
      if (words.has(reference.path)) return reference.path;
      const [root] = reference.path;
      const admitted = !inFilter && names.isSecure(root) && admitSecure(read, reference);
      if (admitted) {
        names.bindValue(root, false);
        return admitted;
      }
      const where = [...at, ...base, ...reference.at];
      if (!sent.has(reference.path)) {
        return names.resolve(reference, inFilter, ([code, message, hint], mild) =>
          findings[mild ? 'warning' : 'error'](code, where, message, hint),
        );
      }
      const secret = reference.path[1] as string;
      if (!secrets?.has(secret))
        findings.references.push({ kind: 'secret', name: secret, path: formatPath(where) });
      secrets?.add(secret);
      return reference.path;
    });
  };
  return {
    name,
    source,
    isGraph: findings.isGraph,
    report: (code, within, message, hint) =>
      findings.error(code, [...at, ...within], message, hint),
    adopt: (tree, base = []) => adopt(tree, base, false),
    adoptFilter(tree: Expression): Expression {
      compiled.filter = tree;
      for (const [code, message, hint] of doubtsAbout(tree, names))
        findings.warning(code, at, message, hint);
      return adopt(tree, [], true);
    },
    isConstant: (constant) => names.isConstant(constant),
    constant(constant: string): ReturnType<Reader['constant']> {
      findings.constants.add(constant);
      return (scope) => memberOf((scope as PlaceScope).place.state.start.constants, constant);
    },
    template: (template, parts, given) =>
      bindTemplate({ name: template, parts, given, at }, names, findings),
    mentions: (kind, named) =>
      findings.references.push({ kind, name: named, path: formatPath(at) }),
    choosesHost(): void {
      compiled.choosesHost = true;
    },
  };
}
