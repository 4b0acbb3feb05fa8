import { Select } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { PlaybusError } from '@playbus/client';
import type { Entity } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { client } from '../session/client';
import type { Named } from '../tasks/names';
import type { Control } from '../tasks/task';

async function search(kind: string | undefined, q: string): Promise<Entity[]> {
  const { items } = await client.entities.list({
    profileSlug: kind || undefined,
    q,
    limit: 20,
    countUpTo: 1,
  });
  if (items.length > 0 || !q) return items;
  try {
    return [await client.entities.get(q)];
  } catch (error) {
    if (error instanceof PlaybusError && error.status === 404) return [];
    throw error;
  }
}

/** Its value is the record's id, or empty. */
export function RecordPicker({
  kind,
  value,
  onChange,
  ...frame
}: Control & { kind?: string }): ReactNode {
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState<Named>();
  const [q] = useDebouncedValue(typed === chosen?.label ? '' : typed.trim(), 300);
  const found = useQuery({ queryKey: ['record search', kind, q], queryFn: () => search(kind, q) });
  const options = (found.data ?? []).map(({ id, title }) => ({ value: id, label: title }));
  const isListed = options.some((option) => option.value === chosen?.value);
  return (
    <Select
      {...frame}
      searchable
      placeholder="Search by title, or paste an ID"
      error={found.error?.message}
      nothingFoundMessage={found.isPending ? 'Searching…' : 'No record matches'}
      data={chosen && !isListed ? [chosen, ...options] : options}
      filter={({ options: all }) => all}
      onSearchChange={setTyped}
      value={(value as string) || null}
      onChange={(id, option) => {
        setChosen(option ?? undefined);
        onChange(id ?? '');
      }}
    />
  );
}
