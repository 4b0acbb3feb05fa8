import { Badge, Card, Group, Text, UnstyledButton } from '@mantine/core';
import { useMediaQuery, useWindowEvent } from '@mantine/hooks';
import type { Page, Paging } from '@playbus/client';
import type {
  SimulatedAction,
  SimulatedChange,
  SimulatedOutcome,
  Simulation,
} from '@playbus/contracts';
import { type ReactNode, useRef, useState } from 'react';
import { client } from '../../session/client';
import { isShortcut } from '../../ui/keys';
import { Pager } from '../../ui/pager';
import { Empty, Loaded } from '../../ui/states';
import { usePaged } from '../../ui/use-paged';
import classes from '../simulations.module.css';
import { momentWords } from '../words';
import { ActionDetail } from './action-detail';

export type Listed = SimulatedOutcome | 'changes';

interface Entry {
  action: SimulatedAction;
  change?: SimulatedChange['change'];
  /** For one that has changed. */
  before?: SimulatedAction;
}

const PAGE_SIZE = 10;
const CHANGES = {
  added: { label: 'Added', color: 'green' },
  removed: { label: 'Removed', color: 'red' },
  changed: { label: 'Changed', color: 'yellow' },
};

async function readEntries(id: string, listed: Listed, paging: Paging): Promise<Page<Entry>> {
  if (listed !== 'changes') {
    const page = await client.simulations.actions(id, { ...paging, outcome: listed });
    return { ...page, items: page.items.map((action) => ({ action })) };
  }
  const page = await client.simulations.changes(id, paging);
  const items = page.items.map(({ change, before, after }) => ({
    change,
    action: (after ?? before) as SimulatedAction,
    before: after && before,
  }));
  return { ...page, items };
}

function Row({ entry: { action, change }, zone }: { entry: Entry; zone: string }): ReactNode {
  return (
    <>
      <Group component="span" gap={6} wrap="nowrap">
        {change && (
          <Badge component="span" color={CHANGES[change].color} flex="none">
            {CHANGES[change].label}
          </Badge>
        )}
        <Text span size="sm" fw={500} truncate flex={1}>
          {action.recipient ?? action.verb}
        </Text>
        <Text span size="xs" c="dimmed" flex="none">
          {momentWords(action.at, zone)}
        </Text>
      </Group>
      <Text span display="block" size="xs" c="dimmed" truncate>
        {action.reason ?? action.subject ?? action.message ?? `Step ${action.nodeId}`}
      </Text>
    </>
  );
}

/** A list beside the entry that is read; on a phone, the entry opens under its row. J and K move. */
export function ActionReader(props: { simulation: Simulation; listed: Listed }): ReactNode {
  const { simulation, listed } = props;
  const { id, timezone } = simulation;
  const read = (paging: Paging): Promise<Page<Entry>> => readEntries(id, listed, paging);
  const paged = usePaged(['simulations', id, listed], read, PAGE_SIZE);
  const isWide = useMediaQuery('(width >= 62em)', true, { getInitialValueInEffect: false });
  const [chosen, choose] = useState({ offset: 0, index: 0 });
  const at = chosen.offset === paged.offset ? chosen.index : 0;
  const list = useRef<HTMLUListElement>(null);
  const items = paged.query.data?.items ?? [];

  useWindowEvent('keydown', (event) => {
    const arrows = list.current?.contains(document.activeElement);
    const isDown = event.key === 'j' || (arrows && event.key === 'ArrowDown');
    const isUp = event.key === 'k' || (arrows && event.key === 'ArrowUp');
    if (!(isDown || isUp) || !isShortcut(event)) return;
    event.preventDefault();
    const index = at + (isDown ? 1 : -1);
    if (index >= items.length) return paged.next?.();
    if (index < 0) {
      choose({ offset: paged.offset - PAGE_SIZE, index: PAGE_SIZE - 1 });
      return paged.previous?.();
    }
    choose({ offset: paged.offset, index });
    list.current?.children[index]?.querySelector('button')?.focus();
  });

  const entry = items[at];
  const detail = entry && (
    <ActionDetail
      key={paged.offset + at}
      action={entry.action}
      before={entry.before}
      simulation={simulation}
    />
  );
  return (
    <Loaded query={paged.query}>
      {() =>
        items.length === 0 ? (
          <Card>
            <Empty
              title={listed === 'changes' ? 'Both versions do the same' : 'None in this period'}
            />
          </Card>
        ) : (
          <div className={classes.reader}>
            <div>
              <ul ref={list} className={classes.rows}>
                {items.map((one, index) => (
                  <li key={index}>
                    <UnstyledButton
                      className={classes.row}
                      aria-current={index === at}
                      onClick={() => choose({ offset: paged.offset, index })}
                    >
                      <Row entry={one} zone={timezone} />
                    </UnstyledButton>
                    {!isWide && index === at && detail}
                  </li>
                ))}
              </ul>
              <Pager paged={paged} />
            </div>
            {isWide && <Card p={0}>{detail}</Card>}
          </div>
        )
      }
    </Loaded>
  );
}
