import type {
  ActiveTrigger,
  Definition,
  DefinitionFacts,
  DefinitionStatus,
  JsonObject,
  RunnableKind,
  Target,
} from '@playbus/contracts';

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
  eventTriggers: ActiveTrigger[];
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

export function toTarget({ kind, id, name, version, ownerId }: State): Target {
  return { kind: kind as RunnableKind, id, name, version, ownerId };
}

export function toDefinition(stored: Stored): Definition {
  const { id, workspaceId, kind, name, status, version, ownerId, createdBy } = stored;
  const { createdAt, updatedAt, startedBy, problems, document } = stored;
  const head = { id, workspaceId, kind, name, status, version };
  const tail = { startedBy, problems, ownerId, createdBy, createdAt, updatedAt };
  // The head comes twice: first for its place, then so that no stray key of a draft hides it.
  return { ...head, description: null, ...document, ...head, ...tail };
}
