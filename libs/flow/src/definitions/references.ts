// Names in a definition that only a workspace can resolve, and what to say when it cannot.
import { type DefinitionStatus, didYouMean, type Problem } from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import type { FlowReference } from '../model';
import { error, warning } from './problems';

export function unknownTarget({ kind, name, path }: FlowReference, known: string[]): Problem {
  const hint = didYouMean(name, known) ?? `Create the ${kind} first, or apply both together.`;
  return { ...error(`unknown_${kind}`, [], `No ${kind} is called "${name}".`, hint), path };
}

export function inactiveTarget(
  { kind, name, path }: FlowReference,
  status: DefinitionStatus,
): Problem | undefined {
  if (status === 'active') return undefined;
  const report = status === 'archived' ? error : warning;
  const message = `The ${kind} "${name}" is ${status === 'draft' ? 'a draft' : status}.`;
  return { ...report(`inactive_${kind}`, [], message), path };
}

/** Only a warning: the first entity of a kind may come after the definition. */
export function unknownEntityKind(
  { name, path }: FlowReference,
  known: string[],
): Problem | undefined {
  if (known.some((kind) => kindKey(kind) === kindKey(name))) return undefined;
  const message = `The workspace has no entities of the kind "${name}" yet.`;
  return { ...warning('unknown_entity_kind', [], message, didYouMean(name, known)), path };
}

/** Only a warning: whoever writes a definition may not be the admin who sets its secrets. */
export function unknownSecret({ name, path }: FlowReference, known: string[]): Problem | undefined {
  if (known.includes(name)) return undefined;
  const message = `There is no secret "${name}" yet.`;
  const hint = didYouMean(name, known) ?? `Set it with "playbus secret set ${name} --host <host>".`;
  return { ...warning('unknown_secret', [], message, hint), path };
}

export function constantTaken(name: string, holder: string): Problem {
  const message = `The constant "${name}" is already set in "${holder}".`;
  return error('duplicate_constant', ['values', name], message, 'Keep it in one place.');
}
