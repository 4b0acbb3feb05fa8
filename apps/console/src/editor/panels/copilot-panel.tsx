import { Alert, Button, Card, Group, Stack, Text, Textarea } from '@mantine/core';
import { getHotkeyHandler } from '@mantine/hooks';
import type { CopilotDraft } from '@playbus/contracts';
import { IconSparkles } from '@tabler/icons-react';
import { type ReactNode, useMemo, useState } from 'react';
import { client } from '../../session/client';
import { Failure } from '../../ui/states';
import { TextDifference } from '../../ui/text-difference';
import { useAction } from '../../ui/use-action';
import { analyse } from '../editing/analysis';
import { useEditor } from '../editing/editor';
import { FlowGraph } from '../flow-graph';

export function CopilotPanel(): ReactNode {
  const { definition, text, write } = useEditor();
  const [instruction, setInstruction] = useState('');
  const draft = useAction(
    (source: string) =>
      client.copilot.draft({ instruction, source, [`${definition.kind}Id`]: definition.id }),
    { quiet: true },
  );
  const ask = (): void => {
    if (instruction.trim() && !draft.isPending) draft.mutate(text);
  };
  const accept = (source: string): void => {
    write(source.replace(/\r\n?/g, '\n'));
    setInstruction('');
    draft.reset();
  };
  return (
    <Stack gap="sm" data-own-undo>
      <Textarea
        label="What should change?"
        description="You see the change first. Nothing is saved until you save."
        placeholder="Ask a manager first if the refund is over 200"
        autosize
        minRows={3}
        maxRows={10}
        value={instruction}
        onChange={(event) => setInstruction(event.currentTarget.value)}
        onKeyDown={getHotkeyHandler([['mod+Enter', ask]])}
      />
      <Button
        variant={draft.data ? 'default' : 'filled'}
        leftSection={<IconSparkles size={16} aria-hidden />}
        loading={draft.isPending}
        disabled={!instruction.trim()}
        onClick={ask}
      >
        Draft the change
      </Button>
      {draft.error && <Failure error={draft.error} />}
      {draft.data && (
        <>
          <Preview draft={draft.data} />
          {draft.variables !== text && (
            <Alert color="yellow">
              You have edited since asking. Accepting takes those edits back.
            </Alert>
          )}
          <Group gap="xs" grow>
            <Button variant="default" onClick={draft.reset}>
              Discard
            </Button>
            <Button onClick={() => accept(draft.data.source)}>Accept</Button>
          </Group>
        </>
      )}
    </Stack>
  );
}

function Preview({
  draft: { source, summary, problems, testRun },
}: {
  draft: CopilotDraft;
}): ReactNode {
  const { definition, text } = useEditor();
  const document = useMemo(() => analyse(source, definition.kind).outline?.document, [source]);
  return (
    <>
      <Text size="sm">{summary}</Text>
      <TextDifference before={text} after={source} />
      {document && (
        <Card h={280} p={0}>
          <FlowGraph document={document} />
        </Card>
      )}
      {problems.map(({ message }, index) => (
        <Alert key={index} color="yellow" py="xs">
          {message}
        </Alert>
      ))}
      {testRun && (
        <Text size="xs" c="dimmed">
          To test it: {testRun.expect}
        </Text>
      )}
    </>
  );
}
