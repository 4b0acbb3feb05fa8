import type { JsonObject, LoggedEvent, NewEvent } from '@playbus/contracts';
import type { EventLog } from '@playbus/event-store';

/** What entities, relations and roles have in common. Each has a stream of its own. */
export interface Versioned {
  id: string;
  workspaceId: string;
  /** That of the event which made this state. */
  version: number;
  createdAt: string;
  updatedAt: string;
}

/** The first segment of a record's stream, and of its events' types. */
export type Noun = 'entity' | 'relation' | 'entity_facet';

/** The detail of every event: no `before` for a creation, no `after` for a deletion. */
export interface Transition<State> {
  before?: State;
  after?: State;
}

/** Where a stream stands. A deleted record has a version and no state. */
export interface Head<State> {
  version: number;
  state?: State;
}

export function streamOf(noun: Noun, id: string): string {
  return `${noun}:${id}`;
}

export async function loadHead<State>(
  log: EventLog,
  noun: Noun,
  workspaceId: string,
  id: string,
): Promise<Head<State>> {
  const last = await log.last<Transition<State>>(workspaceId, streamOf(noun, id));
  return { version: last?.version ?? 0, state: last?.detail.after };
}

/** The state that an event left, or for a deletion the one that it ended. */
export function stateIn<State>({ detail }: Pick<LoggedEvent<Transition<State>>, 'detail'>): State {
  return (detail.after ?? detail.before) as State;
}

export function recordEvent<State extends Versioned>(
  noun: Noun,
  action: string,
  detail: Transition<State>,
  data: JsonObject,
): NewEvent<Transition<State>> {
  const { id, version } = stateIn({ detail });
  return {
    stream: streamOf(noun, id),
    version: detail.after ? version : version + 1,
    type: `${noun}.${action}.completed`,
    subjectId: id,
    data,
    detail,
  };
}

/** Replicas' clocks differ, and a version must not begin before the one that it follows. */
export function notBefore({ updatedAt }: Versioned, time: string): string {
  return time > updatedAt ? time : updatedAt;
}
