import type { Json, JsonObject } from '@playbus/contracts';

/** What an expression can read. */
export interface Scope {
  /** The value of a path's first name, such as `steps` or a variable; undefined if there is none. */
  lookup(name: string): Json | undefined;
  /** Milliseconds since 1970. */
  now: number;
  /** The current record, an entity or a flat object: what bare field names and `new.` read. */
  record?: JsonObject;
  /** The whole record before its change, for `old.` and `changed()`. Absent if it is new. */
  old?: JsonObject;
}

/** A compiled node. Undefined means that it has no value. `item` is that of the nearest pipe. */
export type Closure = (scope: Scope, item?: Json) => Json | undefined;
