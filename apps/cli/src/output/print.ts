import { type FileProblem, stringifyJson } from '@playbus/contracts';
import stringWidth from 'string-width';
import { printable, render, styled, type Text } from './text';

const WIDEST_COLUMN = 80;

/** Prints one line. */
export function print(...parts: Text[]): void {
  process.stdout.write(`${parts.map((part) => render(part)).join('')}\n`);
}

/** Prints one line to standard error. */
export function warn(...parts: Text[]): void {
  process.stderr.write(`${parts.map((part) => render(part, process.stderr)).join('')}\n`);
}

/** With an `indent` of 0, on one line. */
export function printJson(value: unknown, indent = 2): void {
  process.stdout.write(`${stringifyJson(value, indent).split('\n').map(printable).join('\n')}\n`);
}

/** Prints rows with their columns aligned. cli-table3 is quadratic: 16,000 rows took it 5 s. */
export function printRows(rows: Text[][], indent = '', leastWidths: number[] = []): void {
  const widths = [...leastWidths];
  const measured = rows.map((row) =>
    row.map((cell, column) => {
      const text = render(cell);
      const width = stringWidth(text);
      // One long cell pushes its own row along, not every row.
      if (width <= WIDEST_COLUMN) widths[column] = Math.max(widths[column] ?? 0, width);
      return { text, width };
    }),
  );
  const lines = measured.map((cells) => {
    const padded = cells.map(
      ({ text, width }, column) => text + ' '.repeat(Math.max(0, (widths[column] ?? 0) - width)),
    );
    return `${indent}${padded.join('  ').trimEnd()}\n`;
  });
  process.stdout.write(lines.join(''));
}

/** What each column shows of an item, by its heading. */
export type Columns<Item> = Record<string, (item: Item) => Text>;

export function printTable<Item>(items: Item[], columns: Columns<Item>): void {
  const headings = Object.keys(columns).map((heading) => styled('dim', heading.toUpperCase()));
  printRows([headings, ...items.map((item) => Object.values(columns).map((cell) => cell(item)))]);
}

/** Prints labelled values, leaving out those that are empty. */
export function printFields(fields: Record<string, Text | null | undefined>): void {
  const rows = Object.entries(fields).flatMap(([label, value]) =>
    value ? [[styled('dim', label), value]] : [],
  );
  printRows(rows, '  ');
}

export function printHeading(heading: string): void {
  print();
  print(styled('bold', heading));
}

/** Nothing, if there are no rows. */
export function printSection(heading: string, rows: Text[][]): void {
  if (rows.length === 0) return;
  printHeading(heading);
  printRows(rows, '  ');
}

export function printProblems(problems: FileProblem[]): void {
  for (const { severity, file, path, message, hint } of problems) {
    const where = [file, path].filter(Boolean).join(' ');
    const label = styled(severity === 'error' ? 'red' : 'yellow', severity);
    print('  ', label, '  ', where && `${where}: `, message, hint ? ` ${hint}` : '');
  }
}
