/** One layer of escaping, and how to take it off. An escape that means nothing stays as it is. */
export interface Decoding {
  pattern: RegExp;
  decode(escape: string): string;
}

const CONTROLS: Record<string, string> = { b: '\b', f: '\f', n: '\n', r: '\r', t: '\t' };
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

const percent: Decoding = {
  // One UTF-8 character at a time.
  pattern: /%[0-7][\da-f]|%[c-f][\da-f](?:%[89ab][\da-f]){1,3}/gi,
  decode: (escape) => Buffer.from(escape.replaceAll('%', ''), 'hex').toString(),
};

const backslash: Decoding = {
  pattern: /\\(?:u[\da-fA-F]{4}|x[\da-fA-F]{2}|[bfnrt"'/\\])/g,
  decode: (escape) =>
    escape.length > 2
      ? String.fromCharCode(parseInt(escape.slice(2), 16))
      : (CONTROLS[escape.charAt(1)] ?? escape.charAt(1)),
};

const entity: Decoding = {
  pattern: /&(?:#\d{1,6}|#[xX][\da-fA-F]{1,5}|amp|lt|gt|quot|apos);/g,
  decode: (escape) =>
    ENTITIES[escape.slice(1, -1)] ?? String.fromCodePoint(Number(`0${escape.slice(2, -1)}`)),
};

export const DECODINGS = [percent, backslash, entity];

/** For each place in the decoded text, and for its end, the place in `text` that it came from. */
export function origins(text: string, { pattern, decode }: Decoding): Uint32Array {
  const places = new Uint32Array(text.length + 1);
  let from = 0;
  let to = 0;
  for (const { 0: escape, index } of text.matchAll(pattern)) {
    while (from < index) places[to++] = from++;
    places.fill(index, to, (to += decode(escape).length));
    from += escape.length;
  }
  while (from <= text.length) places[to++] = from++;
  return places;
}
