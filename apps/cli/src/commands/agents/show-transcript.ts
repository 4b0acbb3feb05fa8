import { counted, type RunStep, type TranscriptEntry } from '@playbus/contracts';
import { glimpse } from '../../output/format';
import { printHeading, printRows } from '../../output/print';
import { styled, type Text } from '../../output/text';

const WIDTH = 100;

export function describeUsage({
  turns,
  inputTokens,
  outputTokens,
}: NonNullable<RunStep['usage']>): string {
  return `${inputTokens} in, ${outputTokens} out, in ${counted(turns, 'turn')}`;
}

function rowsOf(entry: TranscriptEntry): [string, Text][] {
  switch (entry.type) {
    case 'brief': {
      const { agent, model, tools, withheld } = entry;
      const less = withheld.length > 0 ? `; not allowed to it: ${withheld.join(', ')}` : '';
      return [
        ['agent', `${agent} on ${model ?? 'no model'}, ${counted(tools.length, 'verb')}${less}`],
      ];
    }
    case 'turn': {
      const lines = entry.text ? entry.text.split('\n') : [];
      return [
        ...lines.map((line, index): [string, Text] => [index === 0 ? 'says' : '', line]),
        ...entry.calls.map(({ name, input }): [string, Text] => [
          'calls',
          `${name} ${glimpse(input, WIDTH)}`,
        ]),
        ...(entry.fault ? [['unusable', entry.fault.message] as [string, Text]] : []),
      ];
    }
    case 'result': {
      const text = `${entry.name} ${glimpse(entry.output, 2 * WIDTH)}`;
      return [[entry.status, entry.status === 'done' ? text : styled('red', text)]];
    }
    case 'objection':
      return [['not done', entry.text]];
    case 'handover':
      return [['hands over', entry.reason]];
    case 'report':
      return [['report', `${entry.by}: ${entry.failure ?? glimpse(entry.result ?? null, WIDTH)}`]];
  }
}

/** `--json` has each call and result whole. */
export function printTranscript(name: string, { transcript }: RunStep): void {
  if (!transcript) return;
  printHeading(`Transcript of ${name}`);
  const rows = transcript.flatMap(rowsOf).map(([kind, text]) => [styled('dim', kind), text]);
  printRows(rows, '  ');
}
