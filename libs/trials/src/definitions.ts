import {
  didYouMean,
  type FileProblem,
  hasErrors,
  type JsonObject,
  type Limits,
  type MessageTemplate,
  type Problem,
  Refusal,
  type RunnableKind,
  type SourceFile,
  type VerbInfo,
} from '@playbus/contracts';
import {
  checkDefinition,
  nameKey,
  namesOf,
  readDefinitionFile,
  splitFields,
  verbsOf,
} from '@playbus/flow';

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
  /** Those of capabilities, by name. */
  verbs: Map<string, VerbInfo>;
  problems: FileProblem[];
}

export function readDefinitions(files: SourceFile[], limits: Limits): Defined {
  const read = files.map((file) => readDefinitionFile(file, limits));
  const problems = read.flatMap((one) => one.problems);
  const defined: Defined = {
    definitions: [],
    constants: {},
    templates: new Map(),
    verbs: new Map(),
    problems,
  };
  for (const { kind, fields, file, locate } of read.flatMap(({ entries }) => entries)) {
    const { document } = splitFields(kind, { name: 'untitled', ...fields });
    if (kind === 'playbook' || kind === 'automation') {
      defined.definitions.push({ kind, document, file, locate });
    } else if (kind === 'constants') {
      defined.constants = { ...defined.constants, ...(document.values as JsonObject) };
    } else if (kind === 'template') {
      for (const name of namesOf(document))
        defined.templates.set(nameKey(name), document as unknown as MessageTemplate);
    } else if (
      kind === 'capability' &&
      !hasErrors(checkDefinition(kind, document, limits).problems)
    ) {
      const capability = document.name as string;
      for (const verb of verbsOf(document as Parameters<typeof verbsOf>[0]))
        defined.verbs.set(verb.name, { ...verb, capability, enabled: true });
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
