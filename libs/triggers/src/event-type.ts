import { ownPrefix } from '@playbus/contracts';

const MAX_LENGTH = 200;

/** What is wrong with a dotted name, be it a type or a pattern, as the end of a sentence. */
export function spellingFault(name: string): string | undefined {
  if (name === '') return 'cannot be empty';
  if (name.length > MAX_LENGTH) return `cannot be longer than ${MAX_LENGTH} characters`;
  if (/[\s\p{Cc}\p{Cf}\p{Cs}]/u.test(name)) return 'cannot hold spaces or control characters';
  if (name.split('.').includes('')) return 'cannot start or end with a dot, or have two in a row';
  return undefined;
}

/** Why an event from outside cannot have this type, if it cannot. */
export function checkEventType(type: string): string | undefined {
  const fault = spellingFault(type);
  if (fault) return `An event's type ${fault}.`;
  if (/[*>]/.test(type)) return 'An event\'s type cannot hold the wildcards "*" or ">".';
  const prefix = ownPrefix(type.toLowerCase().split('.', 3));
  if (!prefix) return undefined;
  return `Types that start with "${prefix}" are Playbus's own. Put your service's name first, as in "shop.${type}".`;
}
