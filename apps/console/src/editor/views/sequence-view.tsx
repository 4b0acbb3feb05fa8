import { useDraggable } from '@dnd-kit/core';
import { Button, Text } from '@mantine/core';
import { IconRoute } from '@tabler/icons-react';
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import { Empty } from '../../ui/states';
import { useEditor } from '../editing/editor';
import { type Lane, lanesOf, type Obstacle } from '../flow/lanes';
import type { Slot, Step } from '../flow/outline';
import { canMove } from '../flow/step-edits';
import { StartFace } from '../graph/shapes';
import { type Dragged, SlotButton } from '../steps/dragging';
import { StepCard } from '../steps/step-card';
import { startWords } from './start-words';
import classes from './views.module.css';

const OBSTACLES: Record<Obstacle, string> = {
  jumps: 'It jumps from one step to another',
  loops: 'Its arrows form a loop',
  branches: 'Its branches run side by side, cross, or are not all connected',
};

export function SequenceView(): ReactNode {
  const { outline, triggers, readOnly, show, open } = useEditor();
  const lane = useMemo(() => lanesOf(outline), [outline]);
  if (typeof lane === 'string') {
    const action = <Button onClick={() => show('graph')}>Open Graph view</Button>;
    return (
      <Empty icon={IconRoute} title="This flow needs Graph view" action={action}>
        {OBSTACLES[lane]}, which a list from top to bottom cannot show.
      </Empty>
    );
  }
  const hasTrigger = lane.items[0]?.step.kind?.type === 'trigger';
  return (
    <div className={classes.sequence}>
      <div className={classes.start} data-apart={hasTrigger || undefined}>
        <StartFace label={startWords(triggers)} onClick={() => open('Trigger')} />
      </div>
      <Steps lane={lane} end="at the end" />
      {lane.items.length === 0 && !readOnly && (
        <Text c="dimmed" size="sm" ta="center" mt="xs">
          No steps yet. Drag one here from the palette, or press +.
        </Text>
      )}
    </div>
  );
}

function Steps({ lane: { items, end: last }, end }: { lane: Lane; end: string }): ReactNode {
  return (
    <>
      {items.map(({ step, slot, lanes }) => (
        <div key={step.id}>
          {step.kind?.type !== 'trigger' && <Gap slot={slot} where={`before ${step.id}`} />}
          <Row step={step} />
          {lanes.map((lane, index) => (
            <div
              key={index}
              className={classes.lane}
              role="group"
              aria-label={`${lane.label} of ${step.id}`}
            >
              <div className={classes.branch}>{lane.label}</div>
              <Steps lane={lane} end={`to ${lane.label} of ${step.id}`} />
            </div>
          ))}
        </div>
      ))}
      {last && <Gap slot={last} where={end} isLast />}
    </>
  );
}

function Gap({ isLast, ...props }: { slot: Slot; where: string; isLast?: boolean }): ReactNode {
  return (
    <div className={classes.gap} data-last={isLast || undefined}>
      <SlotButton {...props} />
    </div>
  );
}

function Row({ step }: { step: Step }): ReactNode {
  const { outline, selected, select, problemsByStep, readOnly } = useEditor();
  const data: Dragged = { step, kind: step.kind };
  const disabled = readOnly || !canMove(outline, step);
  const { setNodeRef, listeners, isDragging } = useDraggable({ id: step.id, data, disabled });
  const row = useRef<HTMLDivElement>(null);
  const isSelected = selected?.id === step.id;
  useEffect(() => {
    if (isSelected) row.current?.scrollIntoView({ block: 'nearest' });
  }, [isSelected]);
  return (
    <div ref={row} className={classes.row} data-dragging={isDragging || undefined}>
      <StepCard
        ref={setNodeRef}
        step={step}
        selected={isSelected}
        problems={problemsByStep.get(step.id)}
        onClick={() => select(step.id)}
        {...listeners}
      />
    </div>
  );
}
