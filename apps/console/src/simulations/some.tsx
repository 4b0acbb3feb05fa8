import { Anchor, Stack, Text } from '@mantine/core';
import { type ReactNode, useState } from 'react';

const AT_FIRST = 3;
const MORE = 20;

interface SomeProps<Item> {
  items: Item[];
  none?: string;
  children(item: Item): ReactNode;
}

/** The first few of a list, and more on request. */
export function Some<Item>({ items, none, children }: SomeProps<Item>): ReactNode {
  const [shown, setShown] = useState(AT_FIRST);
  if (items.length === 0) {
    return (
      <Text size="sm" c="dimmed">
        {none}
      </Text>
    );
  }
  return (
    <Stack gap={8}>
      {items.slice(0, shown).map((item, index) => (
        <div key={index} style={{ overflowWrap: 'anywhere' }}>
          {children(item)}
        </div>
      ))}
      {items.length > shown && (
        <Anchor component="button" size="xs" ta="left" onClick={() => setShown(shown + MORE)}>
          Show more ({(items.length - shown).toLocaleString()})
        </Anchor>
      )}
    </Stack>
  );
}
