import { type Applied, type ApplyResult, hasErrors } from '@playbus/contracts';
import type { Command } from 'commander';
import { glimpse, status } from '../output/format';
import { print, printHeading, printRows } from '../output/print';
import { styled, type Text } from '../output/text';
import { inBatches } from './files/batches';
import { countProblems, showProblems } from './files/show-problems';
import { readSourceFiles } from './files/source-files';
import { type Invocation, serverCommand } from './server-command';

const DIFF_WIDTH = 2000;

export function addApplyCommand(program: Command): void {
  serverCommand(
    program
      .command('apply <file|dir...>')
      .description('create or update the definitions in YAML or JSON files')
      .option('--dry-run', 'show what would change, and write nothing'),
    apply,
  );
}

async function apply(
  { client, options: { dryRun }, answer }: Invocation<{ dryRun?: boolean }>,
  paths: string[],
): Promise<void> {
  const files = readSourceFiles(paths);
  const answers: Applied[] = [];
  for (const batch of await inBatches(files)) answers.push(await client.apply(batch, { dryRun }));
  const results = answers.flatMap((applied) => applied.results);
  const problems = answers.flatMap((applied) => applied.problems);
  answer({ results, problems }, () => {
    showProblems(problems, files);
    printRows(results.map(toRow));
    results.forEach(showChanges);
    if (problems.length > 0 || dryRun) print();
    if (problems.length > 0) print(`${countProblems(problems)}.`);
    if (dryRun) print('This was a dry run: nothing was written.');
  });
  if (hasErrors(problems)) process.exitCode = 1;
}

function toRow({ outcome, kind, name, version, status: now }: ApplyResult): Text[] {
  const style = (
    { created: 'green', updated: 'yellow', unchanged: 'dim', refused: 'red' } as const
  )[outcome];
  const kept = outcome === 'refused' ? 'still ' : '';
  return [
    styled(style, outcome),
    kind,
    name,
    ...(now ? [`${kept}version ${version}`, status(now)] : []),
  ];
}

function showChanges({ kind, name, changes }: ApplyResult): void {
  if (!changes) return;
  printHeading(`${kind} ${name}`);
  if (changes.length === 0) print('  Only its comments change.');
  for (const { path, before, after } of changes) {
    if (before !== undefined) print(styled('red', `  - ${path}: ${glimpse(before, DIFF_WIDTH)}`));
    if (after !== undefined) print(styled('green', `  + ${path}: ${glimpse(after, DIFF_WIDTH)}`));
  }
}
