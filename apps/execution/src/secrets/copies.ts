import { escaped } from './escapes';

/** A text that gives a secret away. In base64, a character on either side may hold bits of it. */
export interface Copy {
  text: string;
  before?: number;
  after?: number;
}

/** Anything shorter turns up by chance. The value itself is masked however short it is. */
const MIN_LENGTH = 4;

/** A server that is given a URL or `Bearer <token>` may repeat only the part that matters. */
function telling(value: string): string[] {
  const token = /^(?:Bearer|Basic|Token) +(\S+)$/i.exec(value)?.[1];
  if (token) return [token];
  const url = /^https?:\/\//i.test(value) && URL.parse(value);
  if (!url) return [];
  const path = url.pathname.slice(1);
  const pieces = [...path.split('/'), ...url.searchParams.values()];
  return [path + url.search, ...pieces.filter((piece) => piece.length >= 16)];
}

/** Inside longer data, the bytes can start at any of three places in a group. */
function inBase64(text: string): Copy[] {
  return [0, 1, 2].flatMap((shift) => {
    const bytes = Buffer.concat([Buffer.alloc(shift), Buffer.from(text)]);
    const start = Math.ceil((shift * 4) / 3);
    const end = Math.floor((bytes.length * 4) / 3);
    return (['base64', 'base64url'] as const).map((alphabet) => ({
      text: bytes.toString(alphabet).slice(start, end),
      before: Math.sign(shift),
      after: Math.sign(bytes.length % 3),
    }));
  });
}

/** What to look for once escapes are taken off. `sent` are the value's spellings in the request. */
export function copiesOf(value: string, sent: string[]): Copy[] {
  const plain = [value, value.trim(), ...telling(value.trim())];
  const spellings = plain.flatMap((text) => [
    text,
    // As a form, as a host or a header's name, and as UTF-8 that was read as Latin-1 or the reverse.
    text.replaceAll(' ', '+'),
    text.toLowerCase(),
    Buffer.from(text).toString('latin1'),
    /^[^\u0100-\uffff]*$/.test(text) ? Buffer.from(text, 'latin1').toString() : text,
    Buffer.from(text).toString('hex'),
  ]);
  const encodable = [...plain, ...sent, escaped(value, ['json']), escaped(value, ['url'])];
  const copies = [...spellings.map((text) => ({ text })), ...encodable.flatMap(inBase64)];
  const distinct = new Map(copies.map((copy) => [copy.text, copy]));
  return [...distinct.values()].filter(({ text }) => text.length >= MIN_LENGTH || text === value);
}
