import type {
  ActiveTrigger,
  Definition,
  DefinitionFacts,
  DefinitionStatus,
  JsonObject,
  Target,
  TriggerSetChange,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';

/** What a version holds. */
export interface Content {
  document: JsonObject;
  source: string | null;
}

export interface State extends DefinitionFacts {
  /** The version of its stream, which a change of status moves too. */
  revision: number;
  /** The status that errors keep it from, and that it takes once they are mended. */
  heldFrom: DefinitionStatus | null;
  /** As written, before a personal definition's are multiplied by its users. */
  eventTriggers: ActiveTrigger[];
  /** Fixed by the first version without errors. */
  scope: 'app_wide' | 'personal' | null;
  /** The users whom a personal definition runs for. */
  optedIn: string[];
}

export type Stored = State & Content;

/** The detail of each event in a definition's stream. */
export interface Revised {
  state: State;
  /** Present when the change made a version. */
  saved?: Content & { restoredFrom: number | null };
}

export const STREAM_PREFIX = 'definition:';

export function slugOf({ slug }: JsonObject): string | null {
  return typeof slug === 'string' ? slug : null;
}

export function toTarget({ kind, id, name, version, ownerId, agentId }: State): Target {
  // An agent's schedule runs as an automation.
  const runs = kind === 'playbook' ? kind : 'automation';
  return { kind: runs, id, name, version, ownerId, agentId: agentId ?? undefined };
}

export function toTriggerSet(state: State): TriggerSetChange {
  const { status, scope, optedIn, eventTriggers } = state;
  const perUser = (trigger: ActiveTrigger): ActiveTrigger[] =>
    optedIn.map((userId) => ({ ...trigger, id: derivedId('trigger', trigger.id, userId), userId }));
  // A worker that is off is kept where an event may need explaining, but the clock must not see it.
  const kept = eventTriggers.filter(
    ({ schedule, worker }) => !schedule || worker?.enabled !== false,
  );
  const triggers = scope === 'personal' ? kept.flatMap(perUser) : kept;
  return { target: toTarget(state), status, triggers: status === 'archived' ? [] : triggers };
}

export function toDefinition(stored: Stored): Definition {
  const { id, workspaceId, kind, name, status, version, ownerId, agentId, createdBy } = stored;
  const { createdAt, updatedAt, startedBy, problems, document } = stored;
  const head = { id, workspaceId, kind, name, status, version };
  const tail = { startedBy, problems, ownerId, agentId, createdBy, createdAt, updatedAt };
  // The head comes twice: first for its place, then so that no stray key of a draft hides it.
  return { ...head, description: null, ...document, ...head, ...tail };
}
