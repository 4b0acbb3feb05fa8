import { Anchor, Button, Card, Group, Stack, Text } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { useClient } from '../session/client';
import { TextDifference } from '../ui/text-difference';
import { useAction } from '../ui/use-action';
import classes from './chat.module.css';
import type { Entry } from './transcript';

const WEB_ADDRESS = /(https?:\/\/[^\s<>"]*[^\s<>".,;:!?)'])/;

interface EntryProps<Shown = Entry> {
  entry: Shown;
  onSaved(id: string): void;
}

/** The text unchanged, with its web addresses as links. */
function linked(text: string): ReactNode[] {
  return text.split(WEB_ADDRESS).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <Anchor key={index} href={part} target="_blank" rel="noreferrer" underline="always" inherit>
        {part}
      </Anchor>
    ),
  );
}

function Draft({ entry, onSaved }: EntryProps<Extract<Entry, { kind: 'draft' }>>): ReactNode {
  const { draft, savedId } = entry;
  const { name, source, difference, problems, testRun, playbookId, automationId } = draft;
  const isEdit = Boolean(playbookId ?? automationId);
  const section = automationId ? 'automations' : 'playbooks';
  const { copilot } = useClient();
  const save = useAction(() => copilot.save(draft), {
    done: `${name} is saved.`,
    refresh: [section],
    onSuccess: ({ id }) => onSaved(id),
  });
  return (
    <Card flex="none">
      <Stack gap="xs">
        <Text fw={600}>{name}</Text>
        <div className={classes.source} tabIndex={0} role="group" aria-label="The draft">
          <TextDifference {...(isEdit ? sidesOf(difference) : { before: '', after: source })} />
        </div>
        {problems.map(({ message }, index) => (
          <Text key={index} size="sm" c="var(--mantine-color-yellow-text)">
            {message}
          </Text>
        ))}
        {testRun && <Text size="sm">To test it: {testRun.expect}</Text>}
        <Group justify="space-between" gap="xs">
          <Text size="xs" c="dimmed">
            {savedId ? 'Saved.' : `Not saved yet.${isEdit ? '' : ' It is active once saved.'}`}
          </Text>
          {savedId ? (
            <Button component={Link} to={`/${section}/${savedId}`} variant="default">
              Open in the editor
            </Button>
          ) : (
            <Button loading={save.isPending} onClick={() => save.mutate()}>
              {isEdit ? 'Save the change' : 'Save the playbook'}
            </Button>
          )}
        </Group>
      </Stack>
    </Card>
  );
}

/** The passages before and after that a unified diff holds. */
function sidesOf(difference: string): { before: string; after: string } {
  const lines = difference.slice(difference.indexOf('\n@@') + 1).split('\n');
  const side = (mark: string): string =>
    lines
      .flatMap((line) => ([mark, ' '].includes(line.charAt(0)) ? `${line.slice(1)}\n` : []))
      .join('');
  return { before: side('-'), after: side('+') };
}

export function EntryView({ entry, onSaved }: EntryProps): ReactNode {
  if (entry.kind === 'draft') return <Draft entry={entry} onSaved={onSaved} />;
  if (entry.kind === 'run') {
    return (
      <div className={classes.started}>
        <Anchor component={Link} to={`/runs/${entry.runId}`} size="xs" c="dimmed" py={4}>
          Started {entry.text}
        </Anchor>
      </div>
    );
  }
  return (
    <div className={classes.entry} data-kind={entry.kind}>
      {entry.kind === 'say' || entry.kind === 'end' || entry.kind === 'question'
        ? linked(entry.text)
        : entry.text}
    </div>
  );
}
