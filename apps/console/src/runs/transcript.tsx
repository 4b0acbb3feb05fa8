import { Stack, Text } from '@mantine/core';
import { counted, type RunStep, type TranscriptEntry } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { Fields, Part, Verbatim } from '../inbox/fields';
import { JsonView } from '../ui/json-view';
import classes from './runs.module.css';

export function tokenWords({
  inputTokens,
  outputTokens,
  turns,
}: NonNullable<RunStep['usage']>): string {
  return `${inputTokens.toLocaleString()} in, ${outputTokens.toLocaleString()} out, in ${counted(turns, 'turn')}`;
}

export function Transcript({ entries }: { entries: TranscriptEntry[] }): ReactNode {
  return (
    <Part title="Transcript">
      <ol className={classes.transcript}>
        {entries.map((entry, index) => {
          const [heading, body] = partsOf(entry);
          return (
            <Stack component="li" gap={4} key={index}>
              <Text size="xs" fw={500} c="dimmed">
                {heading}
              </Text>
              {body}
            </Stack>
          );
        })}
      </ol>
    </Part>
  );
}

function partsOf(entry: TranscriptEntry): [heading: string, body: ReactNode] {
  switch (entry.type) {
    case 'brief':
      return [
        `The agent ${entry.agent}`,
        <Fields
          of={[
            ['Model', entry.model ?? 'None is set'],
            ['Verbs', entry.tools.map(({ name }) => name).join(', ')],
            ['Withheld', entry.withheld.join(', ')],
            ['Guidance', entry.guidance],
          ]}
        />,
      ];
    case 'turn':
      return [
        `Model · ${entry.usage.inputTokens.toLocaleString()} tokens in, ${entry.usage.outputTokens.toLocaleString()} out`,
        <>
          {entry.text && <Verbatim>{entry.text}</Verbatim>}
          {entry.calls.map(({ name, input }, index) => (
            <Stack gap={4} key={index}>
              <span>
                Calls <b>{name}</b>
              </span>
              <JsonView value={input} maxHeight={160} />
            </Stack>
          ))}
          {entry.fault && (
            <Text size="sm" c="var(--mantine-color-red-text)">
              {entry.fault.message}
            </Text>
          )}
        </>,
      ];
    case 'result':
      return [`${entry.name} · ${entry.status}`, <JsonView value={entry.output} maxHeight={160} />];
    case 'objection':
      return ['Sent back', <Verbatim>{entry.text}</Verbatim>];
    case 'handover':
      return ['Handed over', <Verbatim>{entry.reason}</Verbatim>];
    case 'report':
      return entry.failure
        ? ['Reported as failed', <Verbatim>{entry.failure}</Verbatim>]
        : ['Reported', <JsonView value={entry.result} maxHeight={160} />];
  }
}
