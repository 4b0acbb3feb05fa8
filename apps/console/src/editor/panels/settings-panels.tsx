import { Card, Group, Stack, Text } from '@mantine/core';
import { isJsonObject } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { useEditor } from '../editing/editor';
import { declaredVariables } from '../flow/completions';
import { FLOW_KEYS, More, ObjectFields, PathField, schemasOf } from '../forms/document-fields';
import { NameInput } from '../forms/name-input';
import type { Schema } from '../forms/typed-values';
import { AddButton, RemoveButton } from '../forms/value-field';
import { type Edit, renameKey, setIn } from '../source/edits';
import { freeName } from '../source/free-name';
import { listAt, type Path, valueAt } from '../source/paths';
import { ProblemList } from './problem-list';

export function VariablesPanel(): ReactNode {
  const { definition, outline, problems, edit } = useEditor();
  const { variables, params } = schemasOf(definition.kind);
  const names = Object.keys(
    isJsonObject(outline.document.variables) ? outline.document.variables : {},
  );
  const fresh = freeName('variable', declaredVariables(outline));
  return (
    <Stack gap="md">
      <Text size="sm" c="dimmed">
        What a run starts with or asks for. A step reads one as <code>{'{{ name }}'}</code>.
      </Text>
      {listAt(outline.document, ['params']).map((param, index) => (
        <Variable
          key={`param ${index}`}
          at={['params', index]}
          name={String(valueAt(param, ['name']) ?? '')}
          schema={params?.items ?? {}}
          rename={(name) => (text) => setIn(text, ['params', index, 'name'], name)}
        />
      ))}
      {names.map((name, index) => (
        <Variable
          key={`${index} of ${names.length}`}
          at={['variables', name]}
          name={name}
          schema={variables?.additionalProperties ?? {}}
          rename={(next) => (text) => renameKey(text, ['variables', name], next)}
        />
      ))}
      <AddButton
        onClick={() =>
          edit((text) => setIn(text, ['variables', fresh], { type: 'text' }, FLOW_KEYS))
        }
      >
        Add a variable
      </AddButton>
      <ProblemList
        problems={problems.filter(({ path = '' }) =>
          /^(variables(\.[^.]+)?|params(\[\d+\](\.name)?)?)$/.test(path),
        )}
      />
    </Stack>
  );
}

/** The keys of a variable that only one type has a use for. */
const KEYS_BY_TYPE = { choice: 'options', code: 'pattern', document: 'fields' };

function Variable(props: {
  at: Path;
  name: string;
  schema: Schema;
  rename(name: string): Edit;
}): ReactNode {
  const { at, name, schema, rename } = props;
  const { outline, edit } = useEditor();
  const type = valueAt(outline.document, [...at, 'type']);
  const isOnly = Object.keys(valueAt(outline.document, at.slice(0, 1)) ?? {}).length === 1;
  const idle = Object.entries(KEYS_BY_TYPE).flatMap(([owner, key]) => (owner === type ? [] : key));
  return (
    <Card padding="sm" role="group" aria-label={`Variable ${name}`}>
      <Group gap={4} wrap="nowrap" align="flex-end" mb="sm">
        <NameInput
          flex={1}
          label="Name"
          value={name}
          taken={declaredVariables(outline)}
          onRename={(next) => edit(rename(next))}
        />
        <RemoveButton
          label={`Remove ${name}`}
          onClick={() => edit((text) => setIn(text, isOnly ? at.slice(0, 1) : at, undefined))}
        />
      </Group>
      <ObjectFields
        at={at}
        schema={schema}
        omitted={['name']}
        rare={['label', 'description', 'default', 'required', 'secure', ...idle]}
      />
    </Card>
  );
}

export function GuardrailsPanel(): ReactNode {
  const { definition } = useEditor();
  return (
    <Stack gap="md">
      <Text size="sm" c="dimmed">
        These bound its actions, whatever its steps do.
      </Text>
      <ObjectFields at={['guardrails']} schema={schemasOf(definition.kind).guardrails ?? {}} />
    </Stack>
  );
}

const USUAL = ['name', 'description', 'objective', 'goalTemplate'];
const FURTHER = [
  'slug',
  'subjectProfile',
  'stages',
  'criteria',
  'expectedOutputs',
  'executor',
  'templates',
  'metadata',
];

export function DetailsPanel(): ReactNode {
  const schemas = schemasOf(useEditor().definition.kind);
  const field = (key: string): ReactNode =>
    schemas[key] && (
      <PathField key={key} at={[key]} schema={schemas[key]} required={key === 'name'} />
    );
  return (
    <Stack gap="md">
      {USUAL.map(field)}
      <More>{FURTHER.map(field)}</More>
    </Stack>
  );
}
