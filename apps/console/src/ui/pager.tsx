import { ActionIcon, Group, Text } from '@mantine/core';
import { IconChevronLeft, IconChevronRight } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { type Paged, totalInWords } from './use-paged';

export function Pager({ paged }: { paged: Paged<unknown> }): ReactNode {
  const { query, offset, previous, next } = paged;
  if (!query.data || !(previous ?? query.data.nextCursor)) return null;
  const { items, total, searchedBackTo } = query.data;
  const place = searchedBackTo
    ? `${totalInWords(total)} found back to ${new Date(searchedBackTo).toLocaleString()}`
    : items.length > 0 && `${offset + 1}–${offset + items.length} of ${totalInWords(total)}`;
  return (
    <Group justify="flex-end" gap={6} mt="xs">
      <Text size="xs" c="dimmed" mr={4}>
        {place}
      </Text>
      <ActionIcon
        variant="default"
        aria-label="Previous page"
        disabled={!previous}
        onClick={previous}
      >
        <IconChevronLeft size={16} />
      </ActionIcon>
      <ActionIcon variant="default" aria-label="Next page" disabled={!next} onClick={next}>
        <IconChevronRight size={16} />
      </ActionIcon>
    </Group>
  );
}
