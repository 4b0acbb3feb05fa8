import { Button, Stack } from '@mantine/core';
import { formatPath, isJsonObject, type RunnableKind } from '@playbus/contracts';
import { bodySchema } from '@playbus/flow';
import { IconChevronDown, IconChevronUp } from '@tabler/icons-react';
import { type ReactNode, useState } from 'react';
import { inWords } from '../../ui/in-words';
import { isAbout } from '../editing/analysis';
import { useEditor } from '../editing/editor';
import { setIn } from '../source/edits';
import { type Path, valueAt } from '../source/paths';
import type { Schema } from './typed-values';
import { ValueField } from './value-field';

/** What is added to a definition goes above its flow. */
export const FLOW_KEYS = ['steps', 'flowDefinition', 'flow'];

const schemas = new Map<RunnableKind, Record<string, Schema>>();

export function schemasOf(kind: RunnableKind): Record<string, Schema> {
  if (!schemas.has(kind)) schemas.set(kind, (bodySchema(kind) as Schema).properties ?? {});
  return schemas.get(kind) as Record<string, Schema>;
}

interface PathFieldProps {
  at: Path;
  schema: Schema;
  label?: string;
  required?: boolean;
}

/** A field for the value at one place in the definition. */
export function PathField({
  at,
  label = inWords(String(at.at(-1))),
  ...rest
}: PathFieldProps): ReactNode {
  const { outline, problems, edit } = useEditor();
  const siblings = valueAt(outline.document, at.slice(0, -1));
  // `guardrails` goes when its last key does.
  const isLast =
    at.length === 2 && isJsonObject(siblings) && Object.keys(siblings).join() === at[1];
  return (
    <ValueField
      {...rest}
      label={label}
      value={valueAt(outline.document, at)}
      problems={problems.filter((problem) => isAbout(problem, at))}
      onChange={(value) => {
        const path = value === undefined && isLast ? at.slice(0, -1) : at;
        edit((text) => setIn(text, path, value, FLOW_KEYS), formatPath(at));
      }}
    />
  );
}

interface ObjectFieldsProps {
  at: Path;
  schema: Schema;
  /** Behind "More", unless they have a value. */
  rare?: string[];
  /** Only shown if they have a value. */
  unusual?: string[];
  omitted?: string[];
}

export function ObjectFields({
  at,
  schema,
  rare = [],
  unusual = [],
  omitted = [],
}: ObjectFieldsProps): ReactNode {
  const { outline } = useEditor();
  const [filled] = useState(() => Object.keys(valueAt(outline.document, at) ?? {}));
  const names = Object.keys(schema.properties ?? {}).filter(
    (name) => !omitted.includes(name) && (!unusual.includes(name) || filled.includes(name)),
  );
  const field = (name: string): ReactNode => (
    <PathField
      key={name}
      at={[...at, name]}
      schema={schema.properties?.[name] ?? {}}
      required={schema.required?.includes(name)}
    />
  );
  const hidden = names.filter((name) => rare.includes(name) && !filled.includes(name));
  return (
    <Stack gap="sm">
      {names.filter((name) => !hidden.includes(name)).map(field)}
      {hidden.length > 0 && <More>{hidden.map(field)}</More>}
    </Stack>
  );
}

export function More({
  children,
  opened = false,
}: {
  children: ReactNode;
  opened?: boolean;
}): ReactNode {
  const [isOpen, setOpen] = useState(opened);
  const Chevron = isOpen ? IconChevronUp : IconChevronDown;
  return (
    <>
      <Button
        variant="subtle"
        color="gray"
        size="compact-xs"
        w="fit-content"
        rightSection={<Chevron size={14} aria-hidden />}
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        More options
      </Button>
      {isOpen && children}
    </>
  );
}
