import { Alert, Group, Stack, Text, Title } from '@mantine/core';
import { isJsonObject, type Json, type Run, type RunStep } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { nameOf } from '../editor/flow/kinds';
import type { Step } from '../editor/flow/outline';
import { StepIcon } from '../editor/steps/step-icon';
import { labelOf } from '../inbox/actions/words';
import { Fields, Part, Verbatim } from '../inbox/fields';
import { hasRole, useMe } from '../session/me';
import { JsonView } from '../ui/json-view';
import { link } from '../ui/link';
import { StatusBadge } from '../ui/status-badge';
import { Conversation, OpenQuestions } from './conversation';
import type { Row } from './course';
import { durationWords } from './duration';
import { ItemPicker } from './item-picker';
import { tokenWords, Transcript } from './transcript';
import { useProposal } from './use-proposal';

interface StepDetailsProps {
  run: Run;
  steps: RunStep[];
  place: number;
  row?: Row;
  written?: Step;
  onSelect(place: number): void;
}

function isBlank(value: Json): boolean {
  return value === null || (isJsonObject(value) && Object.keys(value).length === 0);
}

export function StepDetails({
  run,
  steps,
  place,
  row,
  written,
  onSelect,
}: StepDetailsProps): ReactNode {
  const step = steps[place] as RunStep;
  const { nodeId, kind, status, input, output, error, attempts, proposalId, transcript, usage } =
    step;
  const proposal = useProposal(proposalId);
  const isHidden = !hasRole(useMe(), 'developer') && input === null && output === null;
  const childId = /playbook|automation/.test(kind) && isJsonObject(output) && output.runId;
  return (
    <Stack gap="md">
      <Group gap="sm" wrap="nowrap">
        <StepIcon kind={written?.kind} />
        <Stack gap={0} flex={1} miw={0}>
          <Title order={2}>{written ? nameOf(written) : labelOf(kind)}</Title>
          <Text size="xs" c="dimmed">
            {nodeId}
          </Text>
        </Stack>
        <StatusBadge status={status} />
      </Group>
      {row && row.depth > 0 && (
        <ItemPicker key={nodeId} row={row} steps={steps} place={place} onSelect={onSelect} />
      )}
      {error && (
        <Alert color="red" py="xs" role="note">
          <Verbatim>{error}</Verbatim>
        </Alert>
      )}
      {status === 'waiting' && !proposalId && <OpenQuestions run={run} />}
      <Fields
        of={[
          ['Started', new Date(step.startedAt).toLocaleString()],
          ['Took', step.durationMs !== null && durationWords(step.durationMs)],
          ['Attempts', attempts > 1 && attempts],
          ['Tokens', usage && tokenWords(usage)],
          ['Approval', proposal && link(`/inbox/${proposal.id}`, 'Open the proposal')],
          [
            'Child run',
            typeof childId === 'string' &&
              link(`/runs/${encodeURIComponent(childId)}`, 'Open the run'),
          ],
        ]}
      />
      <Conversation
        title={step.iteration ? 'Messages of all items' : 'Messages'}
        lines={run.conversation.filter((line) => line.nodeId === nodeId)}
      />
      {transcript && <Transcript entries={transcript} />}
      {isHidden && (
        <Text size="sm" c="dimmed">
          A member sees inputs and outputs only in runs of their own.
        </Text>
      )}
      {!isBlank(input) && (
        <Part title="Input">
          <JsonView key={place} value={input} maxHeight={300} />
        </Part>
      )}
      {!isBlank(output) && (
        <Part title="Output">
          <JsonView key={place} value={output} />
        </Part>
      )}
    </Stack>
  );
}
