import { Badge, Card, Divider, Group, Stack, Text } from '@mantine/core';
import {
  type Difference,
  isJsonObject,
  type Json,
  type JsonObject,
  type ReviewedProposal,
  type SourceFile,
} from '@playbus/contracts';
import type { ReactNode } from 'react';
import { JsonView } from '../../ui/json-view';
import { type Field, Fields, Part, Verbatim } from '../fields';
import { AppliedChanges } from './applied-changes';
import { DefinitionChange } from './definition-change';
import { Instructions } from './instructions';
import { labelOf, plainText, verbInWords } from './words';

interface ActionViewProps extends Pick<ReviewedProposal, 'entity' | 'difference'> {
  verb: string;
  args: unknown;
  /** It has not happened, so it can be compared with what stands now. */
  isPending?: boolean;
}

const FIRST = ['from', 'to', 'cc', 'bcc', 'replyTo', 'channel', 'method', 'url', 'subject'];
const TEXTS = ['body', 'text', 'content', 'instructions', 'source'];

/** Every argument of an action, laid out for reading. All of it is text, an email's HTML too. */
export function ActionView(props: ActionViewProps): ReactNode {
  const { verb, entity, difference, isPending } = props;
  const args = isJsonObject(props.args) ? props.args : { value: props.args as Json };
  if (verb === 'run.continue') {
    const { next } = args;
    return isJsonObject(next) ? (
      <Part title={`Next step: ${verbInWords(plainText(next.verb)).toLowerCase()}`}>
        <ActionView {...props} verb={plainText(next.verb)} args={next.args} />
      </Part>
    ) : (
      <Text size="sm" c="dimmed">
        An approval lets the run go on. Each later action is judged on its own.
      </Text>
    );
  }
  const isEdit = isJsonObject(args.fields) || typeof args.source === 'string';
  if (isPending && isEdit && /^(playbook|automation)\.update$/.test(verb))
    return <DefinitionChange verb={verb} args={args} />;
  return (
    <Card>
      <Stack gap="sm">
        {entity && <Fields of={[[labelOf(entity.profileSlug), <b key="">{entity.title}</b>]]} />}
        {isPending && verb === 'definition.apply' && (
          <AppliedChanges files={args.files as unknown as SourceFile[]} />
        )}
        {difference ? (
          <Changes difference={difference} />
        ) : verb === 'agent.start' ? (
          <Plan plan={args} />
        ) : (
          <Arguments args={args} />
        )}
      </Stack>
    </Card>
  );
}

function Changes({ difference }: { difference: Difference[] }): ReactNode {
  if (difference.length === 0) return 'The record already has these values.';
  const written = (value: Json): string => plainText(value) || '(empty)';
  return (
    <>
      <Divider />
      <Fields
        of={difference.map(({ path, before, after }) => [
          path.replace(/^properties\./, ''),
          <>
            {before !== undefined && <del>{written(before)}</del>}
            {before !== undefined && ' → '}
            {after === undefined ? 'removed' : <ins>{written(after)}</ins>}
          </>,
        ])}
      />
    </>
  );
}

function Plan({ plan }: { plan: JsonObject }): ReactNode {
  const { agent, instructions, verbs, callBudget, maxTurns, maxTokens } = plan;
  const granted = Array.isArray(verbs) && (
    <Group gap={4}>
      {verbs.map((verb, index) => (
        <Badge key={index} color="gray">
          {plainText(verb)}
        </Badge>
      ))}
    </Group>
  );
  return (
    <>
      <Fields
        of={[
          ['Agent', plainText(agent)],
          ['Verbs', granted || 'Not listed, so each call is judged on its own'],
          ['Budget', granted && `${plainText(callBudget)} calls without further approval`],
          ['Most turns', plainText(maxTurns)],
          ['Most tokens', plainText(maxTokens)],
        ]}
      />
      <Divider />
      <Instructions text={plainText(instructions)} />
    </>
  );
}

function Arguments({ args: { html, files, ...args } }: { args: JsonObject }): ReactNode {
  const isText = (name: string): boolean => TEXTS.includes(name) && typeof args[name] === 'string';
  const names = [...new Set([...FIRST, ...Object.keys(args)])];
  const fields = names
    .filter((name) => !isText(name))
    .flatMap((name): Field[] => {
      const value = args[name];
      if (name === 'properties' && isJsonObject(value))
        return Object.entries(value).map(([key, one]) => [key, shown(one) || '(empty)']);
      return [[labelOf(name), shown(value)]];
    });
  return (
    <>
      <Fields of={fields} />
      {names.filter(isText).map((name) => (
        <Stack key={name} gap="sm">
          <Divider />
          <Verbatim>{plainText(args[name]) || <i>No text yet.</i>}</Verbatim>
        </Stack>
      ))}
      {html && <Source label="Its HTML, which most mail readers show instead" text={html} />}
      {Array.isArray(files)
        ? files.map((file, index) => {
            const { name = 'A file', source = file } = isJsonObject(file) ? file : {};
            return <Source key={index} label={plainText(name)} text={source} />;
          })
        : files && <JsonView value={files} />}
    </>
  );
}

function Source({ label, text }: { label: string; text: Json }): ReactNode {
  return (
    <>
      <Divider label={label} labelPosition="left" />
      <Text component="div" ff="monospace" size="xs">
        <Verbatim>{plainText(text)}</Verbatim>
      </Text>
    </>
  );
}

function shown(value: Json | undefined): ReactNode {
  if (value === null || typeof value !== 'object') return plainText(value);
  const parts = Object.values(value);
  if (parts.length === 0) return undefined;
  const isList = Array.isArray(value) && parts.every((part) => typeof part === 'string');
  return isList ? parts.join(', ') : <JsonView value={value} maxHeight={260} />;
}
