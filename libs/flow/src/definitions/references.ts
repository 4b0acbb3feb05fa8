// Names in a definition that only a workspace can resolve, and what to say when it cannot.
import { type DefinitionStatus, didYouMean, type Problem, type VerbInfo } from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import type { FlowReference } from '../model';
import { error, warning } from './problems';

export function unknownTarget({ kind, name, path }: FlowReference, known: string[]): Problem {
  const hint = didYouMean(name, known) ?? `Create the ${kind} first, or apply both together.`;
  // A draft can still be filed without its template, for a person to write.
  const report = kind === 'template' ? warning : error;
  return { ...report(`unknown_${kind}`, [], `No ${kind} is called "${name}".`, hint), path };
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

/** Only a warning: only an admin can make a source, and the trigger works once there is one. */
export function unknownWebhookSource(
  { name, path }: FlowReference,
  known: { id: string; name: string }[],
): Problem | undefined {
  const wanted = name.toLowerCase();
  if (known.some((source) => [source.id, source.name.toLowerCase()].includes(wanted)))
    return undefined;
  const message = `There is no webhook source "${name}" yet, so nothing fires this trigger.`;
  const names = known.map((source) => source.name);
  const hint = didYouMean(name, names) ?? 'An admin makes one with POST /webhook-sources.';
  return { ...warning('unknown_webhook_source', [], message, hint), path };
}

/** Only a warning: enabling is a step of its own, and a launch is blocked until it is taken. */
export function unavailableVerb(
  { name, path }: FlowReference,
  known: Pick<VerbInfo, 'name' | 'capability' | 'enabled'>[],
): Problem | undefined {
  const verb = known.find((one) => one.name === name);
  if (verb?.enabled) return undefined;
  if (verb) {
    const hint = `Enable it with: playbus capability enable "${verb.capability}"`;
    return { ...warning('verb_not_enabled', [], `The verb "${name}" is not enabled.`, hint), path };
  }
  const hint =
    didYouMean(
      name,
      known.map((one) => one.name),
    ) ?? 'Add the capability that has it, and enable it.';
  return { ...warning('unknown_verb', [], `There is no verb "${name}" yet.`, hint), path };
}

export function constantTaken(name: string, holder: string): Problem {
  const message = `The constant "${name}" is already set in "${holder}".`;
  return error('duplicate_constant', ['values', name], message, 'Keep it in one place.');
}
