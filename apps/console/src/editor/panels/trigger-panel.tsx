import { Card, Group, Select, Stack, Text } from '@mantine/core';
import { isJsonObject, type Json } from '@playbus/contracts';
import { describeLanguage } from '@playbus/flow';
import { type ReactNode, useMemo } from 'react';
import { inWords } from '../../ui/in-words';
import { useEditor } from '../editing/editor';
import { FLOW_KEYS, ObjectFields, PathField, schemasOf } from '../forms/document-fields';
import type { Schema } from '../forms/typed-values';
import { AddButton, RemoveButton } from '../forms/value-field';
import { insertIn, setIn } from '../source/edits';
import { listAt, type Path, valueAt } from '../source/paths';
import { startWords } from '../views/start-words';
import { ProblemList } from './problem-list';

const NAMES = new Map([
  ['manual', 'By hand'],
  ['data_change', 'A record changes'],
  ['user_triggered', 'A button'],
]);

/** Other formats' ways to say what starts it. Each has a field only where it is used. */
const OTHER_KEYS = ['triggerType', 'schedule', 'activators', 'event', 'target_playbook'];
const RARE = [
  'params',
  'concurrency',
  'debounce',
  'throttle',
  'maxRunsPerDay',
  'catch_up',
  'overlap',
  'every',
];

export function TriggerPanel(): ReactNode {
  const { definition, outline, triggers, problems, edit } = useEditor();
  const { document } = outline;
  const schemas = schemasOf(definition.kind);
  const listed = listAt(document, ['triggers']);
  const isConfigured = typeof document.trigger === 'string' || 'triggerType' in document;
  const places =
    listed.length > 0 ? listed.map((_one, index) => ['triggers', index]) : [['trigger']];
  const added: Json = { type: 'event' };
  const add = (text: string): string => {
    if (listed.length > 0) return insertIn(text, ['triggers', listed.length], added);
    const both = setIn(text, ['triggers'], [document.trigger ?? null, added], ['trigger']);
    return setIn(both, ['trigger'], undefined);
  };
  const general = problems.filter(({ path = '' }) => /^trigger(s\[\d+\]|Config)?$/.test(path));
  return (
    <Stack gap="md">
      <Text size="sm" c="dimmed">
        Starts: {startWords(triggers)}
      </Text>
      {!isConfigured &&
        !('action' in document) &&
        places.map((at) => <TriggerCard key={at.join()} at={at} />)}
      {(listed.length > 0 || isJsonObject(document.trigger)) && (
        <AddButton onClick={() => edit(add)}>Add a trigger</AddButton>
      )}
      {typeof document.trigger === 'string' && (
        <PathField at={['trigger']} schema={schemas.triggerType ?? {}} required />
      )}
      {OTHER_KEYS.filter((key) => key in document).map((key) => (
        <PathField key={key} at={[key]} schema={schemas[key] ?? {}} required />
      ))}
      {isConfigured && (
        <ObjectFields
          at={['triggerConfig']}
          schema={schemas.triggerConfig ?? {}}
          rare={Object.keys(schemas.triggerConfig?.properties ?? {})}
        />
      )}
      {outline.shape === 'graph' && (
        <PathField
          at={[outline.key, 'precondition']}
          schema={{
            type: 'string',
            description: 'If it is false, the run is skipped before any step.',
          }}
        />
      )}
      <ProblemList problems={general} />
    </Stack>
  );
}

function TriggerCard({ at }: { at: Path }): ReactNode {
  const { outline, edit } = useEditor();
  const types = useMemo(() => describeLanguage().triggerTypes, []);
  const type = String(valueAt(outline.document, [...at, 'type']) ?? 'manual');
  const schema = (valueAt(types, [type, 'schema']) ?? {}) as Schema;
  const offered = Object.keys(types).filter((one) => one !== 'cron' || one === type);
  const isOnly = at.length > 1 && listAt(outline.document, ['triggers']).length === 1;
  return (
    <Card padding="sm">
      <Group gap={4} wrap="nowrap" align="flex-end" mb="xs">
        <Select
          flex={1}
          label="Type"
          data={offered.map((value) => ({ value, label: NAMES.get(value) ?? inWords(value) }))}
          value={type}
          allowDeselect={false}
          onChange={(chosen) => edit((text) => setIn(text, at, { type: chosen }, FLOW_KEYS))}
        />
        {at.length > 1 && (
          <RemoveButton
            label="Remove this trigger"
            onClick={() => edit((text) => setIn(text, isOnly ? ['triggers'] : at, undefined))}
          />
        )}
      </Group>
      <Text size="xs" c="dimmed" mb="xs">
        {schema.description?.split(/(?<=\.) /)[0]}
      </Text>
      <ObjectFields
        key={type}
        at={at}
        schema={schema}
        omitted={['type']}
        rare={RARE}
        unusual={['eventPattern', 'event_name', 'secret']}
      />
    </Card>
  );
}
