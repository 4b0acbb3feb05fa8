import { setTimeout as sleep } from 'node:timers/promises';
import type { PlaybusClient } from '@playbus/client';
import { isFinished, type Run } from '@playbus/contracts';
import { status } from '../../output/format';
import { print, warn } from '../../output/print';
import { styled } from '../../output/text';
import type { Invocation } from '../server-command';
import { printSteps, stepName, timeTaken } from './show-run';
import { FIRST_POLL_MS, longerPause } from '../polling';

/** Of a step's name, kind, status and duration, so that rows printed apart still line up. */
const USUAL_WIDTHS = [14, 14, 9, 6];

/** Reads a run again and again until it ends. `observe` sees each state. */
export async function followRun(
  client: PlaybusClient,
  id: string,
  observe?: (run: Run) => void,
): Promise<Run> {
  for (let pause = FIRST_POLL_MS; ; pause = longerPause(pause)) {
    const run = await client.runs.get(id);
    observe?.(run);
    if (isFinished(run.status)) return run;
    await sleep(pause);
  }
}

/** Prints a run's steps as they finish. The command fails unless the run completes or is skipped. */
export async function watchRun(invocation: Invocation, id: string): Promise<void> {
  const { client, options } = invocation;
  reportEnd(invocation, await followRun(client, id, options.json ? undefined : progressPrinter()));
}

/** `said` leaves out the message of a run that has succeeded. */
export function reportEnd({ answer }: Invocation, run: Run, said = false): void {
  const succeeded = run.status === 'completed' || run.status === 'skipped';
  answer(run, ({ message }) => {
    if (!succeeded) return;
    print(
      'The run ended ',
      status(run.status),
      ` after ${timeTaken(run)}.`,
      message && !said ? ` ${message}` : '',
    );
  });
  if (succeeded) return;
  const reason = run.error ?? run.message;
  warn(styled('red', 'error: '), `The run ended ${run.status}`, reason ? `: ${reason}` : '.');
  process.exitCode = 1;
}

function progressPrinter(): (run: Run) => void {
  const printed = new Set<string>();
  return ({ steps }) => {
    const news = steps.filter((step) => {
      const state = `${stepName(step)} ${step.startedAt} ${step.status}`;
      return step.status !== 'running' && !printed.has(state) && printed.add(state);
    });
    printSteps(news, USUAL_WIDTHS);
  };
}
