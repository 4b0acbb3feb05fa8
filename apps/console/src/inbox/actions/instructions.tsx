import { Code, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Verbatim } from '../fields';

const LONGEST_INLINE = 120;

/** An agent's task. What stands between `<data>` tags is not the author's, and is set apart. */
export function Instructions({ text }: { text: string }): ReactNode {
  return (
    <Verbatim>
      {text.split(/<data>([^]*?)<\/data>/).map((part, index) => {
        if (index % 2 === 0) return part;
        if (part.length <= LONGEST_INLINE) return <Code key={index}>{part}</Code>;
        return (
          <Text
            key={index}
            component="div"
            c="dimmed"
            ff="monospace"
            size="xs"
            mah={110}
            tabIndex={0}
            style={{ overflowY: 'auto' }}
          >
            {part}
          </Text>
        );
      })}
    </Verbatim>
  );
}
