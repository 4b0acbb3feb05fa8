// One control for any field, chosen by its schema.
import {
  ActionIcon,
  Button,
  Group,
  Input,
  Select,
  Stack,
  TagsInput,
  Textarea,
} from '@mantine/core';
import { isJsonObject, type Json, type Problem } from '@playbus/contracts';
import { IconPlus, IconX } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { freeName } from '../source/free-name';
import { printBlock } from '../source/print';
import { readSource } from '../source/syntax';
import { CompletingInput } from './completing-input';
import { NameInput } from './name-input';
import { Prose } from './prose';
import { choicesOf, controlFor, readTyped, type Schema, typedText } from './typed-values';
import { useTyped } from './use-typed';

interface ValueFieldProps {
  label: string;
  schema: Schema;
  value: Json | undefined;
  onChange(value: Json | undefined): void;
  required?: boolean;
  /** What kind of value it takes. */
  hint?: string;
  isExpression?: boolean;
  problems?: Problem[];
}

interface Frame {
  label?: string;
  'aria-label'?: string;
  description?: ReactNode;
  error?: ReactNode;
  withAsterisk?: boolean;
  style?: Record<string, string>;
}

const WARNING = { '--mantine-color-error': 'var(--mantine-color-yellow-text)' };

type ControlProps = Omit<ValueFieldProps, 'label'> & { frame: Frame };

export function ValueField({ label, ...props }: ValueFieldProps): ReactNode {
  const { schema, value, required, problems: [problem] = [] } = props;
  const frame = {
    label,
    description: schema.description && <Prose text={schema.description} />,
    error: problem && [problem.message, /missing/.test(problem.code) ? '' : problem.hint].join(' '),
    withAsterisk: required,
    style: problem?.severity === 'warning' ? WARNING : undefined,
  };
  const Control = CONTROLS[controlFor(schema, value)];
  return <Control {...props} frame={frame} />;
}

function TextControl({
  frame,
  schema,
  value,
  onChange,
  hint,
  isExpression,
}: ControlProps): ReactNode {
  const [text, type] = useTyped(value, typedText);
  const example = schema.examples?.[0];
  return (
    <CompletingInput
      {...frame}
      placeholder={example === undefined ? hint : String(example)}
      isExpression={isExpression}
      value={text}
      onChange={(typed) => {
        const read = readTyped(typed, schema);
        type(typed, read);
        onChange(read);
      }}
    />
  );
}

function ChoiceControl({ frame, schema, value, onChange, required }: ControlProps): ReactNode {
  const choices = choicesOf(schema);
  const words = (choice: Json): string =>
    choice === true ? 'Yes' : choice === false ? 'No' : String(choice);
  return (
    <Select
      {...frame}
      placeholder={required ? 'Choose' : 'Default'}
      data={choices.map((choice) => ({ value: String(choice), label: words(choice) }))}
      value={value === undefined || value === null ? null : String(value)}
      onChange={(chosen) => onChange(choices.find((choice) => String(choice) === chosen))}
      allowDeselect={!required}
      clearable={!required}
    />
  );
}

function ListControl({ frame, value, onChange }: ControlProps): ReactNode {
  return (
    <TagsInput
      {...frame}
      placeholder="Type, then press Enter"
      value={(value ?? []) as string[]}
      onChange={(items) => onChange(items.length > 0 ? items : undefined)}
    />
  );
}

function PairsControl({ frame, value, onChange }: ControlProps): ReactNode {
  const pairs = Object.entries(isJsonObject(value) ? value : {});
  const names = pairs.map(([name]) => name);
  const change = (next: [string, Json][]): void =>
    onChange(next.length > 0 ? Object.fromEntries(next) : undefined);
  return (
    <Input.Wrapper {...frame} labelElement="div" role="group" aria-label={frame.label}>
      <Stack gap={6} my={6} align="stretch">
        {pairs.map(([name, inner], index) => (
          <Group key={index} gap={6} wrap="nowrap" align="flex-start">
            <NameInput
              aria-label="Name"
              w="36%"
              value={name}
              taken={names}
              onRename={(renamed) => change(pairs.with(index, [renamed, inner]))}
            />
            <div style={{ flex: 1 }}>
              <TextControl
                frame={{ 'aria-label': `Value of ${name}` }}
                schema={{}}
                value={inner === '' ? undefined : inner}
                onChange={(typed = '') => change(pairs.with(index, [name, typed]))}
              />
            </div>
            <RemoveButton
              label={`Remove ${name}`}
              onClick={() => change(pairs.toSpliced(index, 1))}
            />
          </Group>
        ))}
        <AddButton onClick={() => change([...pairs, [freeName('name', names), '']])}>Add</AddButton>
      </Stack>
    </Input.Wrapper>
  );
}

export function YamlControl({
  frame,
  value,
  onChange,
  hint,
}: Omit<ControlProps, 'schema'>): ReactNode {
  const [text, type] = useTyped(value, (given) => (given === undefined ? '' : printBlock(given)));
  const isBroken = readSource(text).value === undefined;
  return (
    <Textarea
      {...frame}
      error={
        isBroken ? 'This is not YAML yet, so the last value that was still holds.' : frame.error
      }
      placeholder={hint ?? 'YAML or JSON'}
      autosize
      minRows={2}
      maxRows={16}
      spellCheck={false}
      styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 12 } }}
      value={text}
      onChange={({ currentTarget: { value: typed } }) => {
        const read = readSource(typed).value;
        type(typed, read === undefined ? value : read);
        if (read !== undefined) onChange(read ?? undefined);
      }}
    />
  );
}

const CONTROLS = {
  text: TextControl,
  choice: ChoiceControl,
  list: ListControl,
  pairs: PairsControl,
  yaml: YamlControl,
};

export function AddButton(props: { onClick(): void; children: ReactNode }): ReactNode {
  const plus = <IconPlus size={14} aria-hidden />;
  return <Button variant="default" size="xs" w="fit-content" leftSection={plus} {...props} />;
}

export function RemoveButton({ label, onClick }: { label: string; onClick(): void }): ReactNode {
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      size={36}
      w={28}
      miw={28}
      aria-label={label}
      onClick={onClick}
    >
      <IconX size={14} />
    </ActionIcon>
  );
}
