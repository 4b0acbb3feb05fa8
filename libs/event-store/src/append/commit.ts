import {
  type Consumer,
  type EventKey,
  type NewEvent,
  type Origin,
  stringifyJson,
} from '@playbus/contracts';
import type { Change, ProjectedEvent, Projection } from '../projections/change';

/** Events that are logged together or not at all. They may be of several streams. */
export interface Commit extends Origin {
  events: NewEvent[];
  /** Defaults to now. */
  time?: string;
  /** At most one commit in a workspace ever carries a key. */
  actionKey?: string;
  /** Set if a person has approved the change, which then gets its `.validated` phase too. */
  proposalId?: string;
}

/**
 * `conflict`: one of the versions, or the action key, is taken, or a projection's row would break
 * a foreign key. Nothing was written.
 */
export type Appended = 'committed' | 'conflict';

export interface EncodedEvent extends EventKey {
  workspaceId: string;
  /** All but the next two as a JSON object. Each is encoded once, for both the log and the bus. */
  envelope: string;
  /** JSON, or empty if the event has none. */
  data: string;
  detail: string;
  consumers: Consumer[];
  /** Those of them that get the detail too. */
  deliverTo?: Consumer[];
}

export interface EncodedCommit {
  events: EncodedEvent[];
  changes: Change[];
}

function withValidation({ events, proposalId }: Commit): NewEvent[] {
  const change = proposalId && events.find(({ type, data }) => data && type.endsWith('.completed'));
  if (!change) return events;
  const { subjectId, data } = change;
  const type = change.type.replace(/completed$/, 'validated');
  return [{ stream: `validated:${proposalId}`, version: 1, type, subjectId, data }, ...events];
}

function encode(value: unknown): string {
  return value === undefined || value === null ? '' : stringifyJson(value);
}

export function encodeCommit(commit: Commit, projections: Projection[]): EncodedCommit {
  const { workspaceId, actor, cause, time = new Date().toISOString() } = commit;
  const changes: Change[] = [];
  const events = withValidation(commit).map((event): EncodedEvent => {
    const { stream, version, type, subjectId, data, detail, deliverTo } = event;
    const logged: ProjectedEvent & { actionKey?: string } = {
      workspaceId,
      stream,
      version,
      type,
      subjectId,
      time,
      actor,
      cause,
      actionKey: event === commit.events[0] ? commit.actionKey : undefined,
      data: undefined,
      detail: undefined,
    };
    const envelope = stringifyJson(logged);
    logged.data = data;
    logged.detail = detail;
    for (const project of projections) for (const change of project(logged)) changes.push(change);
    const consumers: Consumer[] = data && !actor.imported ? ['triggering'] : [];
    if (deliverTo) consumers.push(...deliverTo);
    return {
      workspaceId,
      stream,
      version,
      envelope,
      data: encode(data),
      detail: encode(detail),
      consumers,
      deliverTo,
    };
  });
  return { events, changes };
}
