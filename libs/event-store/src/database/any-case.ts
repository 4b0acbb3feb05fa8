/**
 * A pattern for `~` that finds this text in any letter case. It spells out each letter's cases,
 * because under the C locale ILIKE knows only those of ASCII.
 */
export function inAnyCase(text: string): string {
  const escaped = (letter: string): string =>
    `\\U${letter.codePointAt(0)?.toString(16).padStart(8, '0')}`;
  const letters = [...text].map((letter) => {
    const cases = [letter, letter.toLowerCase(), letter.toUpperCase()];
    return `[${cases
      .filter((one) => [...one].length === 1)
      .map(escaped)
      .join('')}]`;
  });
  return letters.join('');
}
