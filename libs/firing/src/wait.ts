import {
  eventId,
  type EventWait,
  type Json,
  type JsonObject,
  type LoggedEvent,
  reaches,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import {
  type ClosedFilter,
  compileField,
  compileFilter,
  equalityKey,
  fieldMatches,
  type Path,
} from '@playbus/expressions';

/** A step that waits for an event. */
export interface Wait extends EventWait {
  id: string;
  workspaceId: string;
  runId: string;
  step: string;
  /** How often the run had been retried. */
  retries: number;
  /** The event that started the run, which cannot also be the one that it waits for. */
  startedBy?: string;
  /** The user of a personal run. */
  privateTo?: string;
}

/**
 * What many waits share: a pattern, and the field that they compare with a value of their own. A
 * shape and a value make a route, so an event finds its waits by key however many others there are.
 */
export interface Shape {
  id: string;
  workspaceId: string;
  pattern: string;
  field: Path | null;
}

function filterOf({ where }: Wait): ClosedFilter | undefined {
  return (where ?? undefined) as ClosedFilter | undefined;
}

function route({ id }: Shape, value: Json | undefined): string {
  return derivedId(id, equalityKey(value));
}

export function placeWait(wait: Wait): { shape: Shape; route: string } {
  const { workspaceId, pattern } = wait;
  const filter = filterOf(wait);
  const [key] = (filter ? fieldMatches(filter.tree) : []).flatMap(({ field, operator, value }) =>
    operator === '=' && value.kind === 'literal' && field[0] !== 'profileSlug'
      ? [{ field, value: value.value }]
      : [],
  );
  const field = key?.field ?? null;
  const shape = {
    id: derivedId(workspaceId, pattern, JSON.stringify(field)),
    workspaceId,
    pattern,
    field,
  };
  return { shape, route: route(shape, key?.value) };
}

/** `where` reads the event's data, and `subjectId` unless the data has a field of that name. */
function recordOf({ subjectId, data }: LoggedEvent): JsonObject {
  return { subjectId: subjectId ?? null, ...data };
}

export function routeOfEvent(shape: Shape, event: LoggedEvent): string {
  if (!shape.field) return route(shape, null);
  return route(shape, compileField(shape.field)(recordOf(event), Date.parse(event.time)) ?? null);
}

/** Tests events whose type matches the wait's pattern. */
export function compileWait(wait: Wait): (event: LoggedEvent) => boolean {
  const filter = filterOf(wait);
  const passes = filter && compileFilter(filter);
  const since = Date.parse(wait.since);
  const until = wait.until ? Date.parse(wait.until) : Infinity;
  return (event) => {
    const time = Date.parse(event.time);
    if (eventId(event) === wait.startedBy || !reaches(event, wait.privateTo)) return false;
    return time >= since && time <= until && (!passes || passes(recordOf(event)));
  };
}
