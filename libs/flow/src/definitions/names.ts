import {
  type DefinitionKind,
  isJsonObject,
  type JsonObject,
  type Problem,
} from '@playbus/contracts';
import { error } from './problems';

/** Names and slugs compare without letter case, or the way that a space or an accent was typed. */
export function nameKey(name: string): string {
  return name.trim().replace(/\s+/g, ' ').normalize().toLowerCase();
}

/** What a document can be called by. */
export function namesOf({ name, slug }: JsonObject): string[] {
  return [name, slug].filter((given) => typeof given === 'string');
}

export function constantNames({ values }: JsonObject): string[] {
  return isJsonObject(values) ? Object.keys(values) : [];
}

export function definedTwice(kind: DefinitionKind): Problem {
  const message = `Another ${kind === 'constants' ? 'set of constants' : kind} in these files has this name or slug.`;
  return error('duplicate_definition', ['name'], message, 'Give each a name of its own.');
}
