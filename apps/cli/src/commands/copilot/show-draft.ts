import { type CopilotDraft, counted, stringifyJson } from '@playbus/contracts';
import { print, printFields, printHeading, printProblems } from '../../output/print';
import { styled } from '../../output/text';

const STYLES = { '+': 'green', '-': 'red', '@': 'dim' } as const;

function linesOf(text: string): string[] {
  return text.replace(/\r?\n$/, '').split(/\r?\n/);
}

export function showDraft(draft: CopilotDraft, isEdit: boolean): void {
  const { name, source, difference, problems, check, testRun } = draft;
  printHeading(name);
  for (const line of linesOf(source)) print('  ', line);
  if (isEdit) {
    printHeading('Difference');
    // The first two lines name the files.
    for (const line of linesOf(difference).slice(2)) {
      const style = STYLES[line[0] as keyof typeof STYLES] as 'dim' | undefined;
      print('  ', style ? styled(style, line) : line);
    }
  }
  printHeading('Check');
  const rest = check.exhaustive ? '' : ' They cover each branch, but not every combination.';
  print(`  No errors on ${counted(check.paths.length, 'path')}.${rest}`);
  const all = [...problems, ...check.problems];
  printProblems([...new Map(all.map((it) => [`${it.path} ${it.message}`, it])).values()]);
  if (testRun) {
    const { params, answers, expect } = testRun;
    printHeading('A test to run');
    printFields({
      params: Object.keys(params).length > 0 ? stringifyJson(params) : null,
      answers: answers.join(' / '),
      expect,
    });
  }
  print();
}
