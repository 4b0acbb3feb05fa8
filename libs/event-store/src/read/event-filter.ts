import type { InWorkspace, Visibility } from '@playbus/contracts';

export interface EventFilter extends InWorkspace, Visibility {
  /** A PostgreSQL regular expression for the type. */
  typeRegex?: string;
  subjectId?: string;
  /** Inclusive. */
  since?: string;
  /** Exclusive. */
  until?: string;
  /** Leaves out imported history. */
  liveOnly?: boolean;
}

/** An event about a subject is in `events_by_subject` or else in that run's stream. */
export function waysToSubject(subject: string): string[] {
  return ["stream <> 'run:' || subject_id", `stream = 'run:' || ${subject}`].map(
    (way) => `subject_id = ${subject} AND ${way}`,
  );
}

// The statement is planned with its values, so a condition that is not asked for costs nothing.
export const MATCHING = `FROM log.events WHERE workspace_id = $1 AND data IS NOT NULL
  AND ($2::text IS NULL OR type ~ $2) AND ($3::text IS NULL OR ${waysToSubject('$3').join(' OR ')})
  AND ($4::timestamptz IS NULL OR time >= $4) AND ($5::timestamptz IS NULL OR time < $5)
  AND ($6::text IS NULL OR coalesce(actor->>'privateTo', $6) = $6)`;

export function liveCondition({ liveOnly }: EventFilter): string {
  return liveOnly ? "AND actor->>'imported' IS NULL" : '';
}

export function matchingValues(filter: EventFilter): unknown[] {
  const { workspaceId, typeRegex, subjectId, since, until, visibleTo } = filter;
  return [workspaceId, typeRegex, subjectId, since, until, visibleTo];
}
