import { counted, type FileProblem, type SourceFile } from '@playbus/contracts';
import { print } from '../../output/print';
import { printable, styled } from '../../output/text';

/** How much of a long line is shown on each side of the problem. */
const MARGIN = 80;

/** Prints each problem under its place and its line, in the order of the text. */
export function showProblems(problems: FileProblem[], files: SourceFile[]): void {
  const byFile = new Map(files.map(({ name }): [string | undefined, FileProblem[]] => [name, []]));
  for (const problem of problems) byFile.get(problem.file)?.push(problem);
  for (const { name, source } of files) {
    const lines = source.split(/\r\n?|\n/);
    const own = byFile.get(name) ?? [];
    own.sort((a, b) => (a.line ?? 0) - (b.line ?? 0) || (a.column ?? 0) - (b.column ?? 0));
    for (const problem of own) showProblem(problem, lines);
  }
}

export function countProblems(problems: FileProblem[]): string {
  const errors = problems.filter(({ severity }) => severity === 'error').length;
  return `${counted(errors, 'error')}, ${counted(problems.length - errors, 'warning')}`;
}

function showProblem(problem: FileProblem, lines: string[]): void {
  const { file = '<stdin>', line = 1, column = 1, severity, code, message, hint } = problem;
  const colour = severity === 'error' ? 'red' : 'yellow';
  print(styled('bold', `${file}:${line}:${column}`), '  ', styled(colour, severity), '  ', code);
  const text = (lines[line - 1] ?? '').replaceAll('\t', ' ');
  const before = text.slice(Math.max(0, column - 1 - MARGIN), column - 1);
  const after = text.slice(column - 1, column - 1 + MARGIN);
  const width = /^["']?[\p{L}\p{N}_$-]+/u.exec(after)?.[0].length ?? 1;
  const indent = ' '.repeat(printable(before).length);
  print(styled('dim', `  ${line} | `), before, after);
  print(
    styled('dim', `  ${' '.repeat(`${line}`.length)} | `),
    indent,
    styled(colour, '^'.repeat(width)),
  );
  print('  ', message, hint ? ` ${hint}` : '');
  print();
}
