import {
  Autocomplete,
  Checkbox,
  PasswordInput,
  Select,
  Stack,
  Switch,
  TagsInput,
  Textarea,
  TextInput,
} from '@mantine/core';
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ChangeEvent, ReactNode } from 'react';
import { PairsInput } from './pairs-input';
import type { Field } from './task';

const MONOSPACE = { input: { fontFamily: 'var(--mantine-font-family-monospace)' } };

interface FieldInputProps {
  field: Field;
  values: Record<string, unknown>;
  onChange(value: unknown): void;
}

export function FieldInput({ field, values, onChange }: FieldInputProps): ReactNode {
  const { name, label, description, placeholder, required, options = [], type = 'text' } = field;
  const source = 'queryKey' in options ? options : undefined;
  const loaded = useQuery({
    queryKey: source?.queryKey ?? ['no options'],
    queryFn: source?.queryFn ?? skipToken,
  });
  const data = 'queryKey' in options ? (loaded.data ?? []) : options;
  const value = Object.hasOwn(values, name) ? values[name] : undefined;
  const control = { label, description, required, value, onChange };
  const frame = { label, description, required, placeholder, error: loaded.error?.message };
  const typed = {
    ...frame,
    autoComplete: 'off',
    value: (value ?? '') as string,
    onChange: ({ target }: ChangeEvent<{ value: string }>): void => onChange(target.value),
  };
  const list = (value ?? []) as string[];
  if (field.control) return field.control(control, values);
  switch (type) {
    case 'pairs':
      return <PairsInput {...control} />;
    case 'long':
      return <Textarea {...typed} autosize minRows={3} maxRows={16} />;
    case 'code':
      return (
        <Textarea
          {...typed}
          autosize
          minRows={6}
          maxRows={22}
          spellCheck={false}
          styles={MONOSPACE}
        />
      );
    case 'password':
      return <PasswordInput {...typed} autoComplete="new-password" />;
    case 'number':
      return <TextInput {...typed} type="number" min={0} />;
    case 'time':
      return <TextInput {...typed} type="datetime-local" />;
    case 'switch':
      return (
        <Switch
          label={label}
          description={description}
          checked={value === true}
          onChange={({ target }) => onChange(target.checked)}
        />
      );
    case 'choice':
      return (
        <Select
          {...frame}
          data={data}
          limit={200}
          searchable={data.length > 8}
          allowDeselect={!required}
          clearable={!required}
          nothingFoundMessage="Nothing matches"
          value={typed.value || null}
          onChange={(chosen) => onChange(chosen ?? '')}
        />
      );
    case 'checks':
      return (
        <Checkbox.Group label={label} description={description} value={list} onChange={onChange}>
          <Stack gap={8} mt={6}>
            {data.map((one) => {
              const option = typeof one === 'string' ? { value: one, label: one } : one;
              return <Checkbox key={option.value} size="xs" {...option} />;
            })}
          </Stack>
        </Checkbox.Group>
      );
    case 'tags':
      return (
        <TagsInput
          {...frame}
          required={required && list.length === 0}
          withAsterisk={required}
          data={data}
          limit={50}
          splitChars={[',', ' ']}
          value={list}
          onChange={onChange}
        />
      );
    case 'text':
      if (!field.options) return <TextInput {...typed} />;
      return (
        <Autocomplete {...typed} data={data} limit={50} openOnFocus={false} onChange={onChange} />
      );
  }
}
