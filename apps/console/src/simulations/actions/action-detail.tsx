import { Alert, Badge, Group, Stack, Title } from '@mantine/core';
import { type SimulatedAction, type Simulation, stringifyJson } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { Fields, Part } from '../../inbox/fields';
import { JsonView } from '../../ui/json-view';
import { TextDifference } from '../../ui/text-difference';
import classes from '../simulations.module.css';
import { guardrailWords, momentWords } from '../words';
import { ReasoningChain, ToolCalls } from './reasoning';

const OUTCOMES = {
  draft: 'Drafted for approval',
  approval: 'Waits for approval',
  performed: 'Done without asking',
  blocked: 'Blocked',
};

type Approver = (action: SimulatedAction) => string | undefined;

/** All that two versions of an action may differ in, as lines to compare. */
function linesOf(action: SimulatedAction, approver: Approver): string {
  const { outcome, verb, args, reason } = action;
  const owner = approver(action);
  const lines = [`${OUTCOMES[outcome]}: ${verb}`, reason, owner && `Approver: ${owner}`];
  return [...lines, stringifyJson(args, 2)].filter(Boolean).join('\n');
}

interface DetailProps {
  action: SimulatedAction;
  before?: SimulatedAction;
  simulation: Simulation;
}

export function ActionDetail({ action, before, simulation }: DetailProps): ReactNode {
  const { at, outcome, verb, args, recipient, recipients, subject, message, guardrail } = action;
  const { workload, comparison, timezone } = simulation;
  const users = [...workload.perUser, ...(comparison?.before.workload.perUser ?? [])];
  const approver: Approver = ({ ownerId }) => users.find((one) => one.userId === ownerId)?.handle;
  return (
    <Stack component="article" p="md" gap="md" aria-label="The chosen entry">
      <Group gap="xs">
        <Title order={2} flex="1 1 220px" style={{ overflowWrap: 'anywhere' }}>
          {subject ?? verb}
        </Title>
        {action.restsOnMock && <Badge color="violet">Rests on a mock</Badge>}
        <Badge color={outcome === 'blocked' ? 'orange' : 'gray'}>{OUTCOMES[outcome]}</Badge>
      </Group>
      {guardrail && (
        <Alert color="orange" py="xs" title={guardrailWords(guardrail)}>
          {action.reason}
        </Alert>
      )}
      <Fields
        of={[
          ['To', recipients.join(', ') || recipient],
          ['When', momentWords(at, timezone)],
          ['Approver', approver(action)],
        ]}
      />
      {before ? (
        <Part title="What changed">
          <TextDifference before={linesOf(before, approver)} after={linesOf(action, approver)} />
        </Part>
      ) : message === null ? (
        <JsonView value={args} maxHeight={240} />
      ) : (
        <div className={classes.message}>{message || 'The message is empty.'}</div>
      )}
      <Part title="Why">
        <ReasoningChain reasoning={action.reasoning} />
      </Part>
      <Part title="Tool calls">
        <ToolCalls calls={action.toolCalls} />
      </Part>
    </Stack>
  );
}
