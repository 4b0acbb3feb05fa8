import { type FileProblem, type Limits, type SourceFile } from '@playbus/contracts';
import { verbNamesIn } from '../capabilities/check-capability';
import { checkDefinition, splitFields } from '../check-definition';
import { constantNames, definedTwice, nameKey, namesOf } from '../names';
import { warning } from '../problems';
import { readDefinitionFile } from './read-file';

/** With no server. A name that none of the files defines may be on one, so it is only a warning. */
export function validateFiles(files: SourceFile[], limits: Limits): FileProblem[] {
  const read = files.map((file) => readDefinitionFile(file, limits));
  const entries = read.flatMap((file) => file.entries);
  const constants = entries.flatMap(({ kind, fields }) =>
    kind === 'constants' ? constantNames(fields) : [],
  );
  const verbs = entries.flatMap(({ kind, fields }) =>
    kind === 'capability' ? verbNamesIn(fields) : [],
  );
  const defined = new Set(verbs.map((name) => `verb ${nameKey(name)}`));
  const repeated = entries.flatMap(({ kind, fields, locate }) => {
    const keys = namesOf(fields).map((name) => `${kind} ${nameKey(name)}`);
    const isRepeat = keys.some((key) => defined.has(key));
    for (const key of keys) defined.add(key);
    return isRepeat ? [locate(definedTwice(kind))] : [];
  });
  const found = entries.flatMap(({ kind, fields, locate }) => {
    const { document } = splitFields(kind, { name: 'untitled', ...fields });
    const { problems, references } = checkDefinition(
      kind,
      document,
      limits,
      {
        names: constants,
        complete: false,
      },
      false,
      verbs,
    );
    const unresolved = references
      .filter((it) => it.kind !== 'entityKind' && !defined.has(`${it.kind} ${nameKey(it.name)}`))
      .map(({ kind: named, name, path }) => {
        const message = `These files have no ${named.replace('webhookSource', 'webhook source')} "${name}", so the workspace must have it.`;
        return { ...warning('unresolved_name', [], message), path };
      });
    return [...problems, ...unresolved].map(locate);
  });
  return [...read.flatMap((file) => file.problems), ...repeated, ...found];
}
