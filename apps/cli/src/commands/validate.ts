import { counted, DEFAULT_LIMITS, hasErrors } from '@playbus/contracts';
import type { Command } from 'commander';
import { reportFailure } from '../output/failure';
import { print, printJson } from '../output/print';
import { countProblems, showProblems } from './files/show-problems';
import { readSourceFiles } from './files/source-files';

export function addValidateCommand(program: Command): void {
  program
    .command('validate <file|dir...>')
    .description('list every problem in YAML or JSON files, with no server')
    .option('--json', 'print JSON')
    .action((paths: string[], _options: unknown, command: Command) => {
      const { json } = command.optsWithGlobals<{ json?: boolean }>();
      return validate(paths, json).catch((error: unknown) => reportFailure(error, json));
    });
}

async function validate(paths: string[], json?: boolean): Promise<void> {
  const files = readSourceFiles(paths);
  // Loaded only here, so that the other commands start without the compilers.
  const { validateFiles } = await import('@playbus/flow');
  const problems = validateFiles(files, DEFAULT_LIMITS);
  if (hasErrors(problems)) process.exitCode = 1;
  if (json) return printJson({ problems });
  showProblems(problems, files);
  print(
    `${counted(files.length, 'file')}: ${problems.length > 0 ? countProblems(problems) : 'no problems'}.`,
  );
}
