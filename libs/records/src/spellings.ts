import type { Json, JsonObject } from '@playbus/contracts';
import { normalizeRecipient } from '@playbus/policy';

const LISTING_FIELD = /^\s*(e-?mail|phone)\s*$/i;
const NUMBER = /^\+?\d+$/;
/** Neither a number nor an address, and slow to tell from one. */
const ENDLESS_NUMBER = /^[^@\p{L}]{200}/u;
/** A shorter number is taken as a short code, which no country code precedes. */
const SHORTEST_NATIONAL = 7;

/** The addresses or numbers in a text, as they compare. */
function normalized(text: string): string[] {
  const parts = text.includes('@') ? text.split(/[\r\n]+/) : text.split(/[,;\r\n]+/);
  return parts
    .map((part) => (part.includes('@') ? part : plainNumber(part)))
    .filter((part) => !ENDLESS_NUMBER.test(part.trim()))
    .flatMap((part) => normalizeRecipient(part).split(', '))
    .filter(Boolean)
    .map((one) => (NUMBER.test(one) ? one.replace(/^0+/, '') : one));
}

/** Without typographic dashes, and without the trunk prefix in "+44 (0)20 …". */
function plainNumber(text: string): string {
  return text.replace(/\p{Pd}/gu, '-').replace(/\p{Cf}|\(0\)/gu, '');
}

function textsIn(value: Json): string[] {
  if (Array.isArray(value)) return value.flatMap(textsIn);
  return typeof value === 'object' || typeof value === 'boolean' ? [] : [String(value)];
}

/** Everyone whom an entity lists. */
export function listedIn(properties: JsonObject): Set<string> {
  const fields = Object.keys(properties).filter((name) => LISTING_FIELD.test(name));
  return new Set(fields.flatMap((name) => textsIn(properties[name] ?? null)).flatMap(normalized));
}

/**
 * The ways in which a recipient may be listed. A list often has numbers without their country code,
 * and blocking a namesake abroad does less harm than texting someone who opted out.
 */
export function spellingsOf(recipient: string): string[] {
  return normalized(recipient).flatMap((one) => {
    if (!NUMBER.test(one)) return [one];
    if (!one.startsWith('+')) return [one, `+${one}`];
    const national = [2, 3, 4].map((start) => one.slice(start).replace(/^0+/, ''));
    return [one, one.slice(1), ...national.filter(({ length }) => length >= SHORTEST_NATIONAL)];
  });
}
