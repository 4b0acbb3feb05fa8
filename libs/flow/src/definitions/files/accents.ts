// Some editors and file systems save "é" as "e" and a combining accent, which looks the same.

/** Only what can be composed: NFC of a whole text would also replace some ideographs and signs. */
const DECOMPOSED = /\p{L}\p{M}{1,30}|[\u1100-\u11ff]{2,3}/gu;

export function composeAccents(text: string): string {
  return text.replace(DECOMPOSED, (letter) => letter.normalize());
}

/** JSON text that `composeAccents` leaves as it is. */
export function escapeAccents(json: string): string {
  const escaped = (unit: string): string =>
    `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(DECOMPOSED, (letter) =>
    letter === letter.normalize() ? letter : letter.replace(/[^ -~]/g, escaped),
  );
}
