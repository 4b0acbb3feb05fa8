import { useDraggable } from '@dnd-kit/core';
import { ActionIcon, Badge, Group, Menu, Text } from '@mantine/core';
import type { Session, Stage } from '@playbus/contracts';
import { IconArrowsLeftRight } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { Link } from 'react-router';
import { RelativeTime } from '../../ui/relative-time';
import { Score } from '../score';
import { canMove, CategoryIcon, gateWords, stageOf } from '../stages';
import { useSubject } from '../use-subject';
import classes from './board.module.css';

export function CardFace({ session }: { session: Session }): ReactNode {
  const { id, title, goal, gate, waitsFor, startedAt } = session;
  const subject = useSubject(session)?.title;
  const stage = stageOf(session);
  return (
    <>
      <Link to={`/sessions/${id}`} className={classes.title} draggable={false}>
        {subject || title}
      </Link>
      <Text size="xs" c="dimmed" mt={2}>
        {subject && `${title} · `}
        <RelativeTime time={startedAt} />
      </Text>
      <Text size="xs" lineClamp={2} mt={4}>
        {goal}
      </Text>
      <Group gap={4} mt={8}>
        {stage && <Badge variant="default">{stage.name}</Badge>}
        <Score session={session} />
        {(gate ?? waitsFor) && (
          <Badge color="yellow">{gate ? 'Waits for approval' : 'To be worked'}</Badge>
        )}
      </Group>
    </>
  );
}

export function SessionCard(props: { session: Session; onMove(stage: Stage): void }): ReactNode {
  const { session, onMove } = props;
  const { id, stages, currentStage } = session;
  const { setNodeRef, listeners, isDragging } = useDraggable({ id, disabled: !canMove(session) });
  return (
    <li
      ref={setNodeRef}
      className={classes.card}
      data-session={id}
      data-left={isDragging || undefined}
      {...listeners}
    >
      <CardFace session={session} />
      {canMove(session) && (
        <Menu position="bottom-end">
          <Menu.Target>
            <ActionIcon className={classes.menu} variant="subtle" color="gray" aria-label="Move to">
              <IconArrowsLeftRight size={14} />
            </ActionIcon>
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Label>Move to</Menu.Label>
            {stages.map((stage) => (
              <Menu.Item
                key={stage.key}
                disabled={stage.key === currentStage}
                leftSection={<CategoryIcon category={stage.category} />}
                rightSection={
                  <Text span size="xs" c="dimmed">
                    {gateWords(stage)}
                  </Text>
                }
                onClick={() => onMove(stage)}
              >
                {stage.name}
              </Menu.Item>
            ))}
          </Menu.Dropdown>
        </Menu>
      )}
    </li>
  );
}
