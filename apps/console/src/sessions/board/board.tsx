import {
  DndContext,
  DragOverlay,
  MouseSensor,
  pointerWithin,
  TouchSensor,
  useDroppable,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import { Group, Kbd, Text, Title } from '@mantine/core';
import { type Session, type Stage, STAGE_CATEGORIES } from '@playbus/contracts';
import { type ReactNode, useState } from 'react';
import { CATEGORIES, CategoryIcon, categoryOf, gateWords } from '../stages';
import { useMove } from '../use-move';
import classes from './board.module.css';
import { CardFace, SessionCard } from './session-card';
import { useCardKeys } from './use-card-keys';

/** A move is announced by its outcome, and not by the ids that pass under the pointer. */
const silent = (): undefined => undefined;
const ANNOUNCEMENTS = {
  onDragStart: silent,
  onDragOver: silent,
  onDragEnd: silent,
  onDragCancel: silent,
};

function Target({ stage }: { stage: Stage }): ReactNode {
  const { setNodeRef, isOver } = useDroppable({ id: stage.key });
  return (
    <div ref={setNodeRef} className={classes.target} data-over={isOver || undefined}>
      <Text size="sm" fw={600}>
        {stage.name}
      </Text>
      <Text size="xs" c="dimmed">
        {gateWords(stage)}
      </Text>
    </div>
  );
}

/** A category may hold several stages, so while a card is held each column offers its stages. */
export function Board({ sessions }: { sessions: Session[] }): ReactNode {
  const { move, pending } = useMove();
  const [heldId, hold] = useState<string | number>();
  const sensors = useSensors(
    useSensor(MouseSensor, { activationConstraint: { distance: 5 } }),
    useSensor(TouchSensor, { activationConstraint: { delay: 250, tolerance: 8 } }),
  );
  const shown = sessions.map((session) =>
    session.id === pending?.session.id && !pending.stage.gate
      ? { ...session, currentStage: pending.stage.key }
      : session,
  );
  const { ref, follow } = useCardKeys(shown, (wish) => pending || move(wish));
  const held = shown.find(({ id }) => id === heldId);
  const used = new Set(shown.flatMap(({ stages }) => stages.map(({ category }) => category)));
  for (const session of shown) used.add(categoryOf(session));
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={pointerWithin}
      accessibility={{ announcements: ANNOUNCEMENTS }}
      onDragStart={({ active }) => hold(active.id)}
      onDragCancel={() => hold(undefined)}
      onDragEnd={({ over }) => {
        const stage = held?.stages.find(({ key }) => key === over?.id);
        if (held && stage && stage.key !== held.currentStage) move({ session: held, stage });
        hold(undefined);
      }}
    >
      <div ref={ref} className={classes.board} data-held={held && true}>
        {STAGE_CATEGORIES.filter((category) => used.has(category)).map((category) => {
          const { label } = CATEGORIES[category];
          const own = shown.filter((session) => categoryOf(session) === category);
          const targets = held?.stages.filter((stage) => stage.category === category) ?? [];
          return (
            <section key={category} className={classes.column} aria-label={label}>
              <Group gap={8} px={12} h={40} flex="none">
                <CategoryIcon category={category} />
                <Title order={2} size="h3">
                  {label}
                </Title>
                <Text size="sm" c="dimmed">
                  {own.length}
                </Text>
              </Group>
              <ul className={classes.cards}>
                {own.map((session) => (
                  <SessionCard
                    key={session.id}
                    session={session}
                    onMove={(stage) => {
                      follow(session.id);
                      move({ session, stage });
                    }}
                  />
                ))}
              </ul>
              {targets.length > 0 && (
                <div className={classes.targets}>
                  {targets.map((stage) => (
                    <Target key={stage.key} stage={stage} />
                  ))}
                </div>
              )}
            </section>
          );
        })}
      </div>
      <Text component="div" size="xs" c="dimmed" visibleFrom="sm">
        Drag a card to a stage, or pick it with <Kbd size="xs">J</Kbd> <Kbd size="xs">K</Kbd> and
        move it with <Kbd size="xs">Shift</Kbd> <Kbd size="xs">←</Kbd> <Kbd size="xs">→</Kbd>
      </Text>
      <DragOverlay dropAnimation={null}>
        {held && (
          <div className={classes.card} data-lifted>
            <CardFace session={held} />
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}
