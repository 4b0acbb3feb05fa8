import { Anchor, Badge, Code, Text } from '@mantine/core';
import type { Reasoning, SimulatedCall } from '@playbus/contracts';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { JsonView } from '../../ui/json-view';
import classes from '../simulations.module.css';

const CALL_COLOURS = { done: 'green', drafted: 'blue', blocked: 'orange', failed: 'red' };

function triggerWords({ trigger: { eventType } = {} }: Reasoning): string {
  if (typeof eventType !== 'string') return 'Its trigger';
  return eventType === 'schedule' ? 'Its schedule' : `The event ${eventType}`;
}

/** From the trigger, through the steps and records, to the author's own reason. */
export function ReasoningChain({ reasoning }: { reasoning: Reasoning }): ReactNode {
  const { trigger, steps = [], records = [], summary } = reasoning;
  return (
    <ol className={classes.chain}>
      <li>
        <details>
          <summary>{triggerWords(reasoning)} started it</summary>
          <JsonView value={trigger} maxHeight={240} />
        </details>
      </li>
      {steps.map(({ nodeId, kind, summary: did }, index) => (
        <li key={index}>
          <Code>{nodeId}</Code> {did ?? kind}
        </li>
      ))}
      {records.map(({ id, title, profileSlug }) => (
        <li key={id}>
          About the {profileSlug}{' '}
          <Anchor
            component={Link}
            to={`/records/${encodeURIComponent(profileSlug)}/${encodeURIComponent(id)}`}
            underline="always"
            inherit
          >
            {title || id}
          </Anchor>
        </li>
      ))}
      {summary && <li>{summary}</li>}
    </ol>
  );
}

export function ToolCalls({ calls }: { calls: SimulatedCall[] }): ReactNode {
  return calls.map(({ nodeId, verb, args, outcome, mocked }, index) => (
    <details key={index} className={classes.call}>
      <summary>
        <Code>{verb}</Code>{' '}
        <Text span size="xs" c="dimmed" mr={4}>
          {nodeId}
        </Text>{' '}
        <Badge component="span" color={mocked ? 'violet' : CALL_COLOURS[outcome]}>
          {mocked ? `${outcome}, mocked` : outcome}
        </Badge>
      </summary>
      <JsonView value={args} maxHeight={240} />
    </details>
  ));
}
