import { type FileProblem, stringifyJson } from '@playbus/contracts';
import Table from 'cli-table3';
import { printable, render, styled, type Text } from './text';

const BORDERS =
  'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid right right-mid middle';
const NO_BORDERS = Object.fromEntries(BORDERS.split(' ').map((name) => [name, '']));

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

/** Prints rows with their columns aligned. */
export function printRows(rows: Text[][], indent = ''): void {
  if (rows.length === 0) return;
  const table = new Table({
    chars: NO_BORDERS,
    style: { head: [], border: [], 'padding-left': 0, 'padding-right': 2 },
  });
  for (const row of rows) table.push(row.map((cell) => render(cell)));
  const lines = table.toString().split('\n');
  process.stdout.write(lines.map((line) => `${indent}${line.trimEnd()}\n`).join(''));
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

export function printProblems(problems: FileProblem[]): void {
  for (const { severity, file, path, message, hint } of problems) {
    const where = [file, path].filter(Boolean).join(' ');
    const label = styled(severity === 'error' ? 'red' : 'yellow', severity);
    print('  ', label, '  ', where && `${where}: `, message, hint ? ` ${hint}` : '');
  }
}
