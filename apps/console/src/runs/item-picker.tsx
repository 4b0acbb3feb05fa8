import { Button, Group, NumberInput, Text } from '@mantine/core';
import type { RunStep } from '@playbus/contracts';
import type { ReactNode } from 'react';
import type { Row } from './course';

interface ItemPickerProps {
  row: Row;
  steps: RunStep[];
  place: number;
  onSelect(place: number): void;
}

/** Goes through the executions of a step in a loop, which may be too many to list. */
export function ItemPicker({
  row: { places, failed },
  steps,
  place,
  onSelect,
}: ItemPickerProps): ReactNode {
  const at = places.indexOf(place);
  const go = (to: number | undefined): void => (to === undefined ? undefined : onSelect(to));
  const hasFailed = (one: number): boolean => steps[one]?.status === 'failed';
  const index = steps[place]?.iteration ?? [];
  return (
    <Group gap={6} role="group" aria-label="Items of the loop">
      <Button
        size="xs"
        variant="default"
        aria-label="Previous item"
        disabled={at === 0}
        onClick={() => go(places[at - 1])}
      >
        ‹
      </Button>
      <NumberInput
        size="xs"
        w={68}
        aria-label="Item"
        hideControls
        allowDecimal={false}
        min={1}
        max={places.length}
        value={at + 1}
        onChange={(number) => go(places[Number(number) - 1])}
      />
      <Button
        size="xs"
        variant="default"
        aria-label="Next item"
        disabled={at === places.length - 1}
        onClick={() => go(places[at + 1])}
      >
        ›
      </Button>
      <Text size="xs" c="dimmed" flex={1}>
        of {places.length.toLocaleString()} · index {index.join('.')}
      </Text>
      {failed > 0 && (
        <Button
          size="xs"
          variant="light"
          color="red"
          onClick={() => go(places.slice(at + 1).find(hasFailed) ?? places.find(hasFailed))}
        >
          Next failed
        </Button>
      )}
    </Group>
  );
}
