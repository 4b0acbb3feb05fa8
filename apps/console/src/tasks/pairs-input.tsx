import { ActionIcon, Button, Input, NativeSelect, Textarea, TextInput } from '@mantine/core';
import { IconPlus, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { type Pair, PAIR_TYPES } from './pairs';
import type { Control } from './task';
import classes from './tasks.module.css';

const TYPE_WORDS = { text: 'Text', number: 'Number', boolean: 'Yes or no', json: 'JSON' };
const BOOLEANS = [
  { value: '', label: '' },
  { value: 'true', label: 'Yes' },
  { value: 'false', label: 'No' },
];

export function PairsInput({ label, description, value, onChange }: Control): ReactNode {
  const pairs = (value ?? []) as Pair[];
  const row = (pair: Pair, index: number): ReactNode => {
    const set = (change: Partial<Pair>): void =>
      onChange(pairs.map((one) => (one === pair ? { ...pair, ...change } : one)));
    const called = pair.name || `row ${index + 1}`;
    const typed = {
      'aria-label': `Value of ${called}`,
      className: classes.value,
      value: pair.text,
    };
    return (
      <div key={index} className={classes.pair}>
        <TextInput
          aria-label={`Name in row ${index + 1}`}
          placeholder="Name"
          autoFocus={pair.isOffered && pair.name === ''}
          value={pair.name}
          onChange={({ target }) => set({ name: target.value })}
        />
        <NativeSelect
          aria-label={`Type of ${called}`}
          data={PAIR_TYPES.map((type) => ({ value: type, label: TYPE_WORDS[type] }))}
          value={pair.type}
          onChange={({ target }) => {
            const type = target.value as Pair['type'];
            set({ type, ...(type === 'boolean' && { text: String(pair.text === 'true') }) });
          }}
        />
        {pair.type === 'boolean' ? (
          <NativeSelect
            {...typed}
            data={BOOLEANS}
            onChange={({ target }) => set({ text: target.value })}
          />
        ) : (
          <Textarea
            {...typed}
            autosize
            maxRows={6}
            placeholder="Value"
            onChange={({ target }) => set({ text: target.value })}
          />
        )}
        <ActionIcon
          variant="subtle"
          color="gray"
          size={36}
          aria-label={`Remove ${called}`}
          onClick={() => onChange(pairs.filter((one) => one !== pair))}
        >
          <IconX size={15} />
        </ActionIcon>
      </div>
    );
  };
  return (
    <Input.Wrapper label={label} labelElement="div" description={description}>
      {pairs.map(row)}
      <div>
        <Button
          variant="subtle"
          size="compact-sm"
          mt={6}
          leftSection={<IconPlus size={14} />}
          onClick={() =>
            onChange([...pairs, { name: '', type: 'text', text: '', isOffered: true }])
          }
        >
          Add a row
        </Button>
      </div>
    </Input.Wrapper>
  );
}
