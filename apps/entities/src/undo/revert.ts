import { type Json, type JsonObject, ownValue, sameJson } from '@playbus/contracts';
import { differingKeys, type Versioned } from '@playbus/records';

/** An entity or a role. A relation has neither, and never changes. */
export interface Editable extends Versioned {
  properties?: JsonObject;
  changedAt?: Record<string, string>;
}

const COLUMNS = ['title', 'description', 'status'];

function columnsOf(record: Editable): JsonObject {
  return Object.fromEntries(Object.entries(record).filter(([name]) => COLUMNS.includes(name)));
}

function propertiesOf(record: Editable): JsonObject {
  return record.properties ?? {};
}

export function differingFields(left: Editable, right: Editable): string[] {
  return [columnsOf, propertiesOf].flatMap((read) => differingKeys(read(left), read(right)));
}

/** `target`, with these keys as `source` has them, or lacks them. */
function takeFrom<Value extends Json>(
  source: Record<string, Value>,
  names: string[],
  target: Record<string, Value>,
): Record<string, Value> {
  const entries = new Map(Object.entries(target));
  for (const name of names) {
    if (Object.hasOwn(source, name)) entries.set(name, source[name] as Value);
    else entries.delete(name);
  }
  return Object.fromEntries(entries);
}

/**
 * `now`, with the fields that changed from `before` to `after` put back, except for those that
 * were edited since. A field gets back its time of change too, so "days since" reads as it did,
 * and the update before this one can be undone in turn.
 */
export function revert<State extends Editable>(
  before: State,
  after: State,
  now: State,
): { reverted: State; conflicts: string[] } {
  const conflicts: string[] = [];
  const restored: string[] = [];
  const changedAt = ({ changedAt = {} }: State, name: string): Json | undefined =>
    ownValue(changedAt, name);
  const putBack = (read: (record: Editable) => JsonObject): JsonObject => {
    const [old, written, current] = [read(before), read(after), read(now)];
    const names: string[] = [];
    for (const name of differingKeys(old, written)) {
      const value = ownValue(current, name);
      if (sameJson(value, ownValue(old, name))) continue;
      const untouched =
        sameJson(value, ownValue(written, name)) && changedAt(now, name) === changedAt(after, name);
      (untouched ? names : conflicts).push(name);
      if (untouched) restored.push(name);
    }
    return takeFrom(old, names, current);
  };
  const reverted: State = { ...now, ...putBack(columnsOf), properties: putBack(propertiesOf) };
  if (now.changedAt) reverted.changedAt = takeFrom(before.changedAt ?? {}, restored, now.changedAt);
  return { reverted, conflicts };
}
