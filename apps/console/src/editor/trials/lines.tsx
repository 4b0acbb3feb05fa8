import { Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { inWords } from '../../ui/in-words';
import classes from '../editor.module.css';

/** What people are told, asked and answer in a run. */
export function Lines(props: {
  lines: { kind: string; text: string }[];
  error: string | null;
}): ReactNode {
  return (
    <Stack gap={4}>
      {props.lines.map(({ kind, text }, index) => (
        <div key={index} className={classes.line} data-kind={kind}>
          <Text size="xs" c="dimmed">
            {inWords(kind)}
          </Text>
          {text}
        </div>
      ))}
      {props.error && (
        <Text size="sm" c="red">
          {props.error}
        </Text>
      )}
    </Stack>
  );
}
