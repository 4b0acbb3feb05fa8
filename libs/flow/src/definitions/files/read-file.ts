import {
  DEFINITION_KINDS,
  type DefinitionKind,
  didYouMean,
  type FileProblem,
  hasErrors,
  invalid,
  isJsonObject,
  type JsonObject,
  type Limits,
  type Problem,
  Refusal,
  type SourceFile,
} from '@playbus/contracts';
import { error, MAX_PROBLEMS } from '../problems';
import { decomposedAccents } from './accents';
import { parseText } from './parse-text';

/** One definition of a file, not yet checked. */
export interface FileEntry {
  kind: DefinitionKind;
  /** With its default name, and without `kind`. */
  fields: JsonObject;
  source: string | null;
  file?: string;
  /** Adds the file, line and column. */
  locate(problem: Problem): FileProblem;
}

/** The keys that tell the kind when `kind` is left out. The first that a document has decides. */
export const TELLING_KEYS: [string, DefinitionKind][] = [
  ['steps', 'playbook'],
  ['goalTemplate', 'playbook'],
  ['flowDefinition', 'automation'],
  ['flow', 'automation'],
  ['action', 'automation'],
  ['system_prompt_extension', 'agent'],
  ['skills', 'capability'],
  ['auth_type', 'capability'],
];

export function impliedKind(fields: JsonObject): DefinitionKind | undefined {
  return TELLING_KEYS.find(([key]) => Object.hasOwn(fields, key))?.[1];
}

export function checkSize(texts: string[], { definitionBytes }: Limits): Refusal | undefined {
  const bytes = texts.reduce((total, text) => total + new TextEncoder().encode(text).length, 0);
  if (bytes <= definitionBytes) return undefined;
  const message = `A definition, a file or a request's files may take ${definitionBytes} bytes (PLAYBUS_MAX_DEFINITION_BYTES).`;
  return new Refusal('too_large', 'definition_too_large', message);
}

export function readDefinitionFile(
  { name: file, source: text }: SourceFile,
  limits: Limits,
): { entries: FileEntry[]; problems: FileProblem[] } {
  const excess = checkSize([text], limits);
  if (excess) {
    const problem = { ...error(excess.code, [], excess.message), file, line: 1, column: 1 };
    return { entries: [], problems: [problem] };
  }
  const parsed = parseText(text, limits, /\.json$/i.test(file ?? ''));
  const problems = parsed.problems.map((problem): FileProblem => ({ ...problem, file }));
  const entries = parsed.documents.flatMap(({ value, source, locate: place }): FileEntry[] => {
    const locate = (problem: Problem): FileProblem => ({ ...place(problem), file });
    const kind = isJsonObject(value)
      ? kindOf(value)
      : error('invalid_document', [], 'A definition is made of keys with values, such as "name:".');
    if (typeof kind !== 'string') {
      if (problems.length < MAX_PROBLEMS) problems.push(locate(kind));
      return [];
    }
    const fields = { ...(value as JsonObject) };
    // Whoever applies a file chooses the workspace, and `$schema` is for editors.
    for (const key of ['kind', 'workspaceId', '$schema']) delete fields[key];
    const name = fields.name ?? fields.slug ?? defaultName(kind, fields, file);
    return [{ kind, fields: name ? { ...fields, name } : fields, source, file, locate }];
  });
  if (parsed.documents.length === 0 && problems.length === 0) {
    const empty = error('empty_file', [], 'The file holds no definition.');
    problems.push({ ...empty, file, line: 1, column: 1 });
  }
  return { entries, problems: [...problems, ...decomposedAccents({ name: file, source: text })] };
}

/** A text that is to be one definition of a known kind. */
export function readDefinitionText(
  kind: DefinitionKind,
  source: string,
  limits: Limits,
): FileEntry | Refusal {
  const excess = checkSize([source], limits);
  if (excess) return excess;
  const { entries, problems } = readDefinitionFile({ source }, limits);
  if (hasErrors(problems)) return invalid('invalid_definition', problems);
  const [entry, second] = entries;
  if (entry?.kind === kind && !second) return entry;
  const message = `The text must hold one ${kind}, and no more.`;
  return invalid('invalid_definition', [error('not_one_definition', [], message)]);
}

function kindOf(fields: JsonObject): DefinitionKind | Problem {
  const given = fields.kind ?? impliedKind(fields);
  const kind = DEFINITION_KINDS.find((known) => known === given);
  if (kind) return kind;
  if (given !== undefined) {
    const hint = typeof given === 'string' ? didYouMean(given, DEFINITION_KINDS) : undefined;
    const message = `kind must be one of ${DEFINITION_KINDS.join(', ')}.`;
    return error('unknown_kind', ['kind'], message, hint);
  }
  const telling = ['kind', ...TELLING_KEYS.map(([key]) => key)];
  for (const key of Object.keys(fields)) {
    const hint = key === 'slug' ? undefined : didYouMean(key, telling);
    if (hint) return error('unknown_field', [key], `There is no field "${key}".`, hint);
  }
  const hint = 'Add steps, goalTemplate or flowDefinition, or name its kind.';
  return error('unknown_kind', [], 'This does not say what kind of definition it is.', hint);
}

/** Finqu's bindings have no names, and several may share a file. */
function defaultName(kind: DefinitionKind, fields: JsonObject, file = ''): string | undefined {
  const { event, target_playbook: playbook } = fields;
  if (typeof event === 'string' && typeof playbook === 'string')
    return `Run ${playbook} on ${event}`;
  const name = file
    .split(/[\\/]/)
    .at(-1)
    ?.replace(/\.(ya?ml|json)$/i, '');
  return name || (kind === 'constants' ? 'constants' : undefined);
}
