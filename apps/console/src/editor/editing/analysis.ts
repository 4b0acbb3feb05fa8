// All that the editor knows of a text, worked out with the server's own libraries.
import {
  DEFAULT_LIMITS,
  formatPath,
  type JsonObject,
  type Problem,
  type RunnableKind,
  type Trigger,
} from '@playbus/contracts';
import { checkDefinition, readDefinitionFile, splitFields } from '@playbus/flow';
import { type Outline, outlineOf } from '../flow/outline';
import type { Path } from '../source/paths';

export interface Analysis {
  /** Absent while the text is not one definition of its kind. */
  outline?: Outline;
  problems: Problem[];
  triggers: Trigger[];
}

export function analyse(source: string, kind: RunnableKind): Analysis {
  const { entries, problems } = readDefinitionFile({ source }, DEFAULT_LIMITS);
  const [entry, second] = entries;
  const stop = (message: string, hint: string): Analysis => {
    const problem: Problem = { severity: 'error', code: 'invalid_document', message, hint };
    return { problems: [(second ?? entry)?.locate(problem) ?? problem], triggers: [] };
  };
  if (!entry || problems.some(({ severity }) => severity === 'error'))
    return { problems, triggers: [] };
  if (second || entry.source === null)
    return stop('The editor holds one definition.', 'Apply a file of several with the CLI.');
  if (entry.kind !== kind)
    return stop(`This no longer reads as this ${kind}.`, `Add "kind: ${kind}".`);
  const checked = checkDefinition(kind, splitFields(kind, entry.fields).document, DEFAULT_LIMITS);
  return {
    outline: outlineOf(entry.fields),
    problems: [...problems, ...checked.problems.map(entry.locate)],
    triggers: checked.triggers,
  };
}

export function isAbout({ path = '' }: Problem, at: Path): boolean {
  const prefix = formatPath(at);
  return path.startsWith(prefix) && /^($|[.[])/.test(path.slice(prefix.length));
}

/** The innermost step that a problem is in. That of an edge is the step that the edge leaves. */
export function stepOf({ steps, outgoing }: Outline, problem: Problem): string | undefined {
  const leaving = (): string | undefined =>
    [...outgoing.values()].flat().find(({ at }) => at[1] === 'edges' && isAbout(problem, at))
      ?.source;
  return steps.findLast(({ at }) => isAbout(problem, at))?.id ?? leaving();
}

export function nameIn(document: JsonObject): string {
  return typeof document.name === 'string' ? document.name : '';
}
