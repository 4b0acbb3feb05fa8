// A template's placeholders read the step's `context`, and then whatever the step itself can read.
import {
  formatPath,
  type JsonObject,
  type MessageTemplate,
  ownValue,
  type PathSegments,
} from '@playbus/contracts';
import {
  compileText,
  type Destination,
  type Expression,
  ParseProblem,
  parseTemplate,
  type Reference,
  references,
  rewritePaths,
  type Scope,
} from '@playbus/expressions';
import { type FillTemplate, InputFault, type MessageParts, orFault } from '@playbus/steps';
import { nameKey } from '../definitions/names';
import type { Place } from '../interpreter/state';
import type { Flow, Templates } from '../model';
import type { PlaceScope } from './bindings';
import type { Findings } from './context';
import type { Names } from './names';

interface Use {
  name: string;
  parts: MessageParts;
  /** The keys of the context, unless it is only known at run time. */
  given: string[] | undefined;
  at: PathSegments;
}

const PARTS = ['subject', 'body'] as const;

export function bindTemplate(use: Use, names: Names, findings: Findings): FillTemplate {
  const { name, parts, at } = use;
  const own = find(findings.context.templates, name);
  if (own) checkNames(own, use, names, findings);
  else {
    findings.templates.add(name);
    findings.references.push({ kind: 'template', name, path: formatPath(at) });
  }
  return (scope, context) => {
    const { place } = scope as PlaceScope;
    const template = own ?? find(place.state.start.templates, name);
    if (!template) return undefined;
    const filled = PARTS.flatMap((part) => {
      const [text, destination] = [template[part], parts[part]];
      if (text === undefined || !destination) return [];
      return [[part, fill(text, destination, context, names.apart(), place)]];
    });
    return Object.fromEntries(filled);
  };
}

/** What a flow needs once the workspace's templates are known, since they can read things too. */
export function needsWith(needs: Flow['needs'], templates: Templates = {}): Flow['needs'] {
  const roots = Object.values(templates)
    .flatMap(({ subject, body }) => [...namesIn(subject), ...namesIn(body)])
    .map(({ path }) => path[0]);
  return {
    ...needs,
    constants: [...new Set([...needs.constants, ...roots])],
    state: needs.state || roots.includes('automation'),
    user: needs.user || roots.includes('user'),
  };
}

function find(templates: Templates = {}, name: string): MessageTemplate | undefined {
  const isNamed = ([key]: [string, unknown]): boolean => nameKey(key) === nameKey(name);
  return ownValue(templates, name) ?? Object.entries(templates).find(isNamed)?.[1];
}

/** A template's syntax is checked where it is written. */
function namesIn(text = ''): Reference[] {
  const tree = parseTemplate(text);
  return tree instanceof ParseProblem ? [] : references(tree);
}

/** The definition's own template counts as part of the step: a singular in it makes a loop. */
function checkNames(template: MessageTemplate, use: Use, names: Names, findings: Findings): void {
  const { name, parts, given, at } = use;
  const read = PARTS.flatMap((part) => (parts[part] ? namesIn(template[part]) : []));
  for (const reference of read.filter(({ path }) => !given?.includes(path[0]))) {
    names.resolve(reference, false, ([code, message, hint], mild) => {
      if (code === 'unknown_name' && (!given || reference.defaulted)) return;
      const advice = code === 'unknown_name' ? 'Give it a value under "context".' : hint;
      findings[mild ? 'warning' : 'error'](
        code,
        at,
        `In the template "${name}": ${message}`,
        advice,
      );
    });
  }
}

/** A name that cannot be resolved stays unbound, and so fails as a missing value. */
function fill(
  text: string,
  destination: Destination,
  context: JsonObject,
  names: Names,
  place: Place,
): string {
  const parsed = parseTemplate(text);
  if (parsed instanceof ParseProblem) throw new InputFault(parsed.code, parsed.message);
  const tree: Expression = rewritePaths(parsed, (reference) =>
    Object.hasOwn(context, reference.path[0])
      ? reference.path
      : names.resolve(reference, false, () => undefined),
  );
  const scope: Scope = {
    now: place.now,
    lookup: (name) => (Object.hasOwn(context, name) ? context[name] : names.view.read(name, place)),
  };
  return orFault(compileText(tree, destination))(scope);
}
