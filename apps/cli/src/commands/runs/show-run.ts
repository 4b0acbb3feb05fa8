import type { Run, RunStep, RunSummary } from '@playbus/contracts';
import { clip, duration, glimpse, localTime, status } from '../../output/format';
import { print, printFields, printHeading, printRows } from '../../output/print';
import { styled, type Text } from '../../output/text';
import { describeUsage, printTranscript } from '../agents/show-transcript';

export function timeTaken({ startedAt, completedAt }: RunSummary): string {
  return completedAt ? duration(Date.parse(completedAt) - Date.parse(startedAt)) : '';
}

export function testLabel({ test }: RunSummary): string {
  return test ? ' (test)' : '';
}

export function stepName({ nodeId, iteration = [] }: RunStep): string {
  return nodeId + iteration.map((index) => `[${index}]`).join('');
}

/** What came of a step: its error whole, or the start of its output. */
function stepResult({ error, output }: RunStep): Text {
  return error ? styled('red', error) : output === null ? '' : glimpse(output, 60);
}

export function printSteps(steps: RunStep[], leastWidths?: number[]): void {
  const rows = steps.map((step) => [
    clip(stepName(step)),
    styled('dim', step.kind),
    status(step.status),
    step.durationMs === null ? '' : duration(step.durationMs),
    stepResult(step),
  ]);
  printRows(rows, '  ', leastWidths);
}

export function printRun(run: Run): void {
  print(styled('bold', run.name), styled('dim', ` version ${run.version}`), testLabel(run));
  printFields({
    Run: run.id,
    Status: status(run.status),
    Started: localTime(run.startedAt),
    Took: timeTaken(run),
    Event: run.eventId,
    Subject: run.subjectId,
    Parent: run.parentRunId,
    Session: run.sessionId,
    Tokens: run.usage?.turns ? describeUsage(run.usage) : undefined,
    Message: run.message,
    Question: run.question?.text,
    Error: run.error && styled('red', run.error),
  });
  if (run.asks) {
    printHeading('Conversation');
    printRows(
      run.conversation.map(({ kind, text }) => [styled('dim', kind), text]),
      '  ',
    );
  }
  if (run.steps.length === 0) return;
  printHeading('Steps');
  printSteps(run.steps);
  for (const step of run.steps) printTranscript(stepName(step), step);
}
