/** The SQL for each part of an entity, such as `record.profile_slug`. */
export interface EntityColumns {
  /** `text` */
  id: string;
  title: string;
  profileSlug: string;
  /** `timestamptz`, in whole milliseconds. */
  createdAt: string;
  updatedAt: string;
  /** `jsonb`, with a GIN `jsonb_path_ops` index. */
  properties: string;
  /** `jsonb`: from each field that has changed since creation to the ISO time of its last change. */
  changedAt: string;
  /** The indexed `kindKey` of `profileSlug`, if there is one. It keeps `type = …` off a scan. */
  kind?: string;
  /** More fields, such as `description`, of any type. A property with the same name hides one. */
  others?: Record<string, string>;
}

export interface SqlTarget {
  columns: EntityColumns;
  /** Adds a parameter to the statement and returns its placeholder, such as `$3`. */
  bind(value: string | string[]): string;
}

/**
 * Names values for `body`, which may then repeat them without their being worked out again.
 * OFFSET 0 also keeps the planner from evaluating, ahead of time, a cast that a CASE guards.
 */
export function naming(values: Record<string, string>, body: string): string {
  const list = Object.entries(values).map(([name, sql]) => `${sql} AS ${name}`);
  return `(SELECT ${body} FROM (SELECT ${list.join(', ')} OFFSET 0) AS named)`;
}

/** Lets `body` repeat a value. A plain one is just written out, which runs faster. */
export function reusing(sql: string, body: (value: string) => string): string {
  if (sql.length < 100) return `(${body(sql)})`;
  return naming({ reused: sql }, body('named.reused'));
}
