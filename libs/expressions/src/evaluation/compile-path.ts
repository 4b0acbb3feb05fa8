import type { Json, JsonObject } from '@playbus/contracts';
import type { Role } from '../syntax/references';
import type { Path } from '../syntax/tree';
import { equal } from '../values/compare';
import { readField, walk } from '../values/fields';
import type { Closure, Scope } from './scope';

function fieldAt(record: JsonObject | undefined, path: Path, now: number): Json | undefined {
  return record && walk(readField(record, path[0], now), path, 1);
}

/** The field that `new.…` or `old.…` reads. */
export function versionedField([name, field, ...rest]: Path): Path | undefined {
  const isVersion = name === 'new' || name === 'old';
  return isVersion && typeof field === 'string' ? [field, ...rest] : undefined;
}

export function compilePath(path: Path, role: Role, hasItem: boolean): Closure {
  const [name] = path;
  if (hasItem && name === 'item') return (scope, item) => walk(item, path, 1, scope.now);
  const fromScope = (scope: Scope): Json | undefined =>
    walk(scope.lookup(name), path, 1, scope.now);
  const field = versionedField(path);
  if (field) {
    return (scope) => {
      if (!scope.record) return fromScope(scope);
      return fieldAt(name === 'new' ? scope.record : scope.old, field, scope.now);
    };
  }
  if (role === 'field') {
    return (scope) => {
      const value = scope.record && readField(scope.record, name, scope.now);
      return value === undefined ? fromScope(scope) : walk(value, path, 1);
    };
  }
  return (scope) => {
    const value = scope.lookup(name);
    if (value === undefined) return fieldAt(scope.record, path, scope.now);
    return walk(value, path, 1, scope.now);
  };
}

export function compileChanged(path: Path): Closure {
  return ({ record, old, now }) =>
    old !== undefined && !equal(fieldAt(record, path, now), fieldAt(old, path, now));
}
