import { counted, DEFAULT_LIMITS, hasErrors, type Json, stringifyJson } from '@playbus/contracts';
import type { ScenarioResult } from '@playbus/trials';
import { print, printJson } from '../../output/print';
import { styled } from '../../output/text';
import { showProblems } from '../files/show-problems';
import { isScenarioFile, readSourceFiles } from '../files/source-files';

export async function test(paths: string[], json?: boolean): Promise<void> {
  const files = readSourceFiles(paths, { scenarios: true });
  const scenarios = files.filter(({ name = '' }) => isScenarioFile(name));
  if (scenarios.length === 0)
    throw new Error('There is no scenario here. Their files are named *.test.yaml or *.test.json.');
  const definitions = files.filter(({ name = '' }) => !isScenarioFile(name));
  const { runScenarios } = await import('./offline-trials');
  const { results, problems } = await runScenarios(scenarios, definitions, DEFAULT_LIMITS);
  const failed = results.filter(({ passed }) => !passed).length;
  const passed = results.length - failed;
  if (failed > 0 || hasErrors(problems)) process.exitCode = 1;
  if (json) return printJson({ passed, failed, results, problems });
  showProblems(problems, files);
  for (const result of results) {
    printResult(result);
    if (result.problems.length > 0) showProblems(result.problems, files);
  }
  print();
  print(`${counted(results.length, 'scenario')}: ${passed} passed, ${failed} failed.`);
}

function printResult({ file = '', name, passed, mismatches, outcome }: ScenarioResult): void {
  print(
    passed ? styled('green', 'pass') : styled('red', 'FAIL'),
    '  ',
    name,
    '  ',
    styled('dim', file),
  );
  for (const { path, line, column, expected, actual } of mismatches) {
    print(`  ${file}:${line}:${column}  `, styled('bold', path));
    printValue('green', 'expected', expected);
    printValue('red', 'actual', actual);
  }
  if (passed || !outcome) return;
  const why = outcome.error ?? outcome.message;
  print(`  The run's status is ${outcome.status}${why ? `: ${why}` : '.'}`);
}

/** A list gets a line for each item. */
function printValue(style: 'green' | 'red', label: string, value: Json | undefined): void {
  const items = Array.isArray(value) && value.length > 0 ? value : undefined;
  const lines = items?.map((item) => `- ${stringifyJson(item)}`) ?? [
    value === undefined ? 'nothing' : stringifyJson(value),
  ];
  for (const [index, line] of lines.entries())
    print(styled(style, `    ${(index === 0 ? label : '').padEnd(10)}${line}`));
}
