import {
  type CollisionDetection,
  DndContext,
  type DragEndEvent,
  DragOverlay,
  MouseSensor,
  TouchSensor,
  useDroppable,
  useSensor,
  useSensors,
} from '@dnd-kit/core';
import type { StepKind } from '@playbus/steps';
import { IconPlus } from '@tabler/icons-react';
import { type ReactNode, useId, useState } from 'react';
import { useEditor } from '../editing/editor';
import { titleOf } from '../flow/kinds';
import type { Slot, Step } from '../flow/outline';
import { moveStep } from '../flow/step-edits';
import { StepIcon } from './step-icon';
import classes from './steps.module.css';

/** A kind from the palette, or a step that is being moved. */
export interface Dragged {
  kind?: StepKind;
  step?: Step;
}

const BY_MOUSE = { activationConstraint: { distance: 6 } };
const BY_TOUCH = { activationConstraint: { delay: 250, tolerance: 6 } };
const REACH = 180;

const nearestSlot: CollisionDetection = ({ pointerCoordinates: pointer, droppableRects }) => {
  const isOverStage =
    pointer &&
    document.elementsFromPoint(pointer.x, pointer.y).some((one) => one.role === 'tabpanel');
  if (!isOverStage) return [];
  return [...droppableRects]
    .map(([id, { left, top, width, height }]) => ({
      id,
      // A slot stands for the whole width of the gap that it is in.
      distance: Math.hypot((left + width / 2 - pointer.x) / 4, top + height / 2 - pointer.y),
    }))
    .filter(({ distance }) => distance < REACH)
    .sort((left, right) => left.distance - right.distance)
    .slice(0, 1);
};

export function Dragging({ children }: { children: ReactNode }): ReactNode {
  const { outline, edit, add } = useEditor();
  const [dragged, setDragged] = useState<Dragged>();
  const sensors = useSensors(useSensor(MouseSensor, BY_MOUSE), useSensor(TouchSensor, BY_TOUCH));
  const drop = ({ over }: DragEndEvent): void => {
    const slot = over?.data.current as Slot | undefined;
    const { step, kind } = dragged ?? {};
    if (slot && step) edit((text) => moveStep(text, outline, step, slot));
    else if (slot && kind) add(kind, slot);
    setDragged(undefined);
  };
  return (
    <DndContext
      sensors={sensors}
      collisionDetection={nearestSlot}
      onDragStart={({ active }) => setDragged(active.data.current)}
      onDragCancel={() => setDragged(undefined)}
      onDragEnd={drop}
    >
      {children}
      <DragOverlay dropAnimation={null}>
        {dragged && (
          <div className={classes.ghost}>
            <StepIcon kind={dragged.kind} size={24} />
            {titleOf(dragged.kind)}
          </div>
        )}
      </DragOverlay>
    </DndContext>
  );
}

/** A place for a step: one can be dropped on it, or chosen after a click. */
export function SlotButton({ slot, where }: { slot: Slot; where: string }): ReactNode {
  const { pick, readOnly } = useEditor();
  const { setNodeRef, isOver, active } = useDroppable({ id: useId(), data: slot });
  if (readOnly) return null;
  return (
    <button
      ref={setNodeRef}
      type="button"
      className={classes.slot}
      aria-label={`Add a step ${where}`}
      data-open={active ? true : undefined}
      data-over={isOver || undefined}
      onClick={() => pick({ slot })}
    >
      <IconPlus size={14} aria-hidden />
    </button>
  );
}
