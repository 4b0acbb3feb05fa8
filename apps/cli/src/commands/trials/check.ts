import { type CheckedPath, counted, DEFAULT_LIMITS, hasErrors } from '@playbus/contracts';
import { status } from '../../output/format';
import { print, printJson, printRows } from '../../output/print';
import { styled } from '../../output/text';
import { countProblems, showProblems } from '../files/show-problems';
import { readSourceFiles } from '../files/source-files';

export async function check(given: string[], json?: boolean): Promise<void> {
  const files = readSourceFiles(given);
  const { checkFiles } = await import('@playbus/flow');
  const result = checkFiles(files, DEFAULT_LIMITS);
  const { paths, problems, exhaustive } = result;
  if (hasErrors(problems)) process.exitCode = 1;
  if (json) return printJson(result);
  for (const [index, path] of paths.entries()) {
    if (path.definition !== paths[index - 1]?.definition) print(styled('bold', path.definition));
    printPath(path, index + 1);
  }
  showProblems(problems, files);
  if (!exhaustive)
    print('There are too many combinations to list them all. Each branch is on a path above.');
  print(
    `${counted(paths.length, 'path')}: ${problems.length > 0 ? countProblems(problems) : 'no problems'}.`,
  );
}

function printPath(path: CheckedPath, number: number): void {
  const choices = path.choices.map(({ nodeId, taken }) => `${nodeId}: ${taken}`).join(', ');
  print(
    `  Path ${number}  `,
    status(path.status),
    choices && `  ${choices}`,
    path.unlikely ? '  (unlikely)' : '',
  );
  const steps = path.steps.map(({ nodeId }) => nodeId).join(' → ');
  const rows = [
    steps ? [styled('dim', 'steps'), steps] : [styled('dim', 'goal'), path.message ?? ''],
    ...path.sees.map(({ kind, text }) => [styled('dim', kind), text]),
    ...(path.error ? [[styled('dim', 'error'), path.error]] : []),
    ...path.problems.map((code) => [styled('yellow', 'problem'), code]),
  ];
  printRows(rows, '    ');
  print();
}
