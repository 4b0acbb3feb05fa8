import {
  type DefinitionKind,
  type DefinitionStatus,
  hasErrors,
  type JsonObject,
  type Problem,
  Refusal,
} from '@playbus/contracts';
import { type Checked } from '@playbus/flow';
import type { Stored } from '../store/stored';

export interface Standing {
  status: DefinitionStatus;
  heldFrom: DefinitionStatus | null;
}

export interface Proposed {
  kind: DefinitionKind;
  document: JsonObject;
  /** The status that the writer spelt out. */
  asked?: DefinitionStatus;
}

/** The status that a save aims for: the one asked for, else the present one, else the default. */
export function intendedStatus(
  { kind, document, asked }: Proposed,
  before?: Stored,
): DefinitionStatus {
  // A `run_playbook` binding has no status in Finqu's format: writing one is what turns it on.
  const fresh = kind === 'automation' && document.action === undefined ? 'draft' : 'active';
  return asked ?? before?.heldFrom ?? before?.status ?? fresh;
}

/** What a person approves of an agent's goes live, unless it asks for another status. */
export function asCreated(proposed: Proposed, byAgent: boolean): Proposed {
  return byAgent ? { ...proposed, asked: proposed.asked ?? 'active' } : proposed;
}

export function scopeOf({ runnable }: Checked): 'app_wide' | 'personal' {
  return runnable.guardrails?.scope === 'personal' ? 'personal' : 'app_wide';
}

/** A change of scope would make private runs public, or stop a definition that people rely on. */
export function scopeChange(
  { document }: Proposed,
  checked: Checked,
  before?: Stored,
): Problem | undefined {
  // A version with errors never runs, and its scope cannot be told.
  if (!before?.scope || hasErrors(checked.problems)) return undefined;
  if (before.scope === scopeOf(checked)) return undefined;
  return {
    severity: 'error',
    code: 'scope_fixed',
    path: document.scope === undefined && document.guardrails ? 'guardrails.scope' : 'scope',
    message: `The ${before.kind} "${before.name}" is ${before.scope}, and a scope cannot change.`,
    hint: `Keep "scope: ${before.scope}", or archive it and create another.`,
  };
}

/**
 * Where a save leaves a definition. One with errors can only be a draft, and never in place of a
 * version that works; `undefined` says that it cannot be saved.
 */
export function standingAfter(
  proposed: Proposed,
  { problems }: Checked,
  before?: Stored,
): Standing | undefined {
  const intended = intendedStatus(proposed, before);
  if (!hasErrors(problems)) return { status: intended, heldFrom: null };
  const canBeDraft = proposed.kind === 'automation' || proposed.kind === 'playbook';
  if (!canBeDraft || intended === 'archived' || (before && before.status !== 'draft')) {
    return undefined;
  }
  return { status: 'draft', heldFrom: intended === 'draft' ? null : intended };
}

export function refuseChange(before: Stored, expectedVersion?: number): Refusal | undefined {
  const { kind, name, status, version } = before;
  if (status === 'archived') {
    const message = `The ${kind} "${name}" is archived, and stays as it is. Create a new one.`;
    return new Refusal('conflict', 'archived', message);
  }
  if (expectedVersion !== undefined && expectedVersion !== version) {
    const message = `The ${kind} "${name}" is at version ${version}, not ${expectedVersion}. Read it again, and repeat your change.`;
    return new Refusal('conflict', 'stale_version', message);
  }
  return undefined;
}

export function nameTaken({ kind, name, id }: Stored): Refusal {
  const message = `The ${kind} "${name}" (${id}) already has this name or slug. Update that one, or choose another name.`;
  return new Refusal('conflict', 'name_taken', message);
}
