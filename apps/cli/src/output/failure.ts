import { PlaybusError } from '@playbus/client';
import { printJson, warn } from './print';
import { styled } from './text';

/** Says why a command failed, and makes it exit with 1. A script also gets the API's error shape. */
export function reportFailure(error: unknown, json?: boolean): void {
  const { message } = error as Error;
  const { code, problems } =
    error instanceof PlaybusError ? error : { code: 'failed', problems: [] };
  const hint = problems.find((problem) => problem.severity === 'error' && problem.hint)?.hint;
  warn(styled('red', 'error: '), message, hint ? ` ${hint}` : '');
  if (json) printJson({ error: message, code, ...(problems.length > 0 && { problems }) });
  process.exitCode = 1;
}
