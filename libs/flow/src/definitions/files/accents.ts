// Some editors and file systems save "é" as "e" and a combining accent, which looks the same.
import type { FileProblem, SourceFile } from '@playbus/contracts';

const PAIRS = /\p{L}\p{M}|[\u1100-\u1112][\u1161-\u1175]/gu;

/** Warns of the first. The text stays as it is, since the data that it must match may be so too. */
export function decomposedAccents({ name: file, source }: SourceFile): FileProblem[] {
  for (const { 0: pair, index } of source.matchAll(PAIRS)) {
    const letter = pair.normalize();
    if (letter.length >= pair.length) continue;
    const lines = source.slice(0, index).split(/\r\n?|\n/);
    return [
      {
        severity: 'warning',
        code: 'decomposed_accent',
        message: `"${letter}" is saved as two characters, so it does not match the same letter as typed.`,
        hint: 'Unless your data has it so too, save the file in Unicode form NFC.',
        file,
        line: lines.length,
        column: (lines.at(-1) as string).length + 1,
      },
    ];
  }
  return [];
}
