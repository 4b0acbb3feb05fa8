import { Button, Checkbox, Input, SegmentedControl, Select, Stack, Text } from '@mantine/core';
import { eachItem } from '@playbus/client';
import type { Definition } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useSimulation } from '../editor/lists/lifecycle';
import { client } from '../session/client';
import { Loaded } from '../ui/states';

export const PERIODS = [7, 30, 90];

async function readRunnables(): Promise<Definition[]> {
  const all: Definition[] = [];
  for (const { list } of [client.playbooks, client.automations])
    for await (const definition of eachItem(list)) all.push(definition);
  return all
    .filter(({ status }) => status !== 'archived')
    .filter(({ startedBy }) => startedBy.some(({ type }) => type !== 'manual'))
    .sort((one, other) => one.name.localeCompare(other.name));
}

export function StartForm(): ReactNode {
  const query = useQuery({ queryKey: ['definitions', 'simulable'], queryFn: readRunnables });
  const [id, setId] = useState<string | null>(null);
  const [days, setDays] = useState(30);
  const [compare, setCompare] = useState(false);
  const start = useSimulation();
  const chosen = query.data?.find((definition) => definition.id === id);
  const hasEarlier = chosen !== undefined && chosen.version > 1;
  return (
    <Stack
      component="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (chosen)
          start.mutate({ [`${chosen.kind}Id`]: id, days, compare: compare && hasEarlier });
      }}
    >
      <Loaded query={query}>
        {(all) => (
          <Select
            label="Playbook or automation"
            description="Those that start by themselves, on an event or a schedule."
            searchable
            limit={100}
            nothingFoundMessage="None found"
            data={all.map(({ id: value, name: label }) => ({ value, label }))}
            value={id}
            onChange={setId}
          />
        )}
      </Loaded>
      <Input.Wrapper label="Over the last">
        <SegmentedControl
          fullWidth
          aria-label="Period"
          data={PERIODS.map((period) => ({ value: String(period), label: `${period} days` }))}
          value={String(days)}
          onChange={(period) => setDays(Number(period))}
        />
      </Input.Wrapper>
      {hasEarlier && (
        <Checkbox
          label={`Compare with version ${chosen.version - 1}`}
          checked={compare}
          onChange={() => setCompare(!compare)}
        />
      )}
      <Text size="xs" c="dimmed">
        Nothing is sent or changed.
      </Text>
      <Button type="submit" disabled={!chosen} loading={start.isPending}>
        Simulate
      </Button>
    </Stack>
  );
}
