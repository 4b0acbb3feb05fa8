import {
  didYouMean,
  type FileProblem,
  type JsonObject,
  type Limits,
  type MessageTemplate,
  type Problem,
  Refusal,
  type RunnableKind,
  type SourceFile,
} from '@playbus/contracts';
import { nameKey, namesOf, readDefinitionFile, splitFields } from '@playbus/flow';

export interface Definition {
  kind: RunnableKind;
  /** Of the saved one, to which policy rules may apply. */
  id?: string;
  document: JsonObject;
  file?: string;
  locate?(problem: Problem): FileProblem;
}

/** What some files define. */
export interface Defined {
  definitions: Definition[];
  constants: JsonObject;
  /** By `nameKey`. */
  templates: Map<string, MessageTemplate>;
  problems: FileProblem[];
}

export function readDefinitions(files: SourceFile[], limits: Limits): Defined {
  const read = files.map((file) => readDefinitionFile(file, limits));
  const problems = read.flatMap((one) => one.problems);
  const defined: Defined = { definitions: [], constants: {}, templates: new Map(), problems };
  for (const { kind, fields, file, locate } of read.flatMap(({ entries }) => entries)) {
    const { document } = splitFields(kind, { name: 'untitled', ...fields });
    if (kind === 'playbook' || kind === 'automation') {
      defined.definitions.push({ kind, document, file, locate });
    } else if (kind === 'constants') {
      defined.constants = { ...defined.constants, ...(document.values as JsonObject) };
    } else if (kind === 'template') {
      for (const name of namesOf(document))
        defined.templates.set(nameKey(name), document as unknown as MessageTemplate);
    }
  }
  return defined;
}

/** Without a name, there must be only one. */
export function chooseDefinition(all: Definition[], name?: string): Definition | Refusal {
  const [only, another] = all.filter(
    ({ document }) => name === undefined || namesOf(document).map(nameKey).includes(nameKey(name)),
  );
  if (only && !another) return only;
  if (only) {
    const names = all.slice(0, 10).map(({ document }) => `"${document.name as string}"`);
    const message = `Name the definition that is meant: there are ${names.join(', ')}.`;
    return new Refusal('invalid', 'ambiguous_definition', message);
  }
  const hint =
    didYouMean(
      name ?? '',
      all.flatMap(({ document }) => namesOf(document)),
    ) ?? '';
  const message = `There is no playbook or automation${name ? ` "${name}"` : ''} here. ${hint}`;
  return new Refusal('invalid', 'definition_not_found', message.trim());
}
