import { useDraggable } from '@dnd-kit/core';
import { Modal, Stack, Text, TextInput, UnstyledButton } from '@mantine/core';
import type { StepKind } from '@playbus/steps';
import { IconSearch } from '@tabler/icons-react';
import { type KeyboardEvent, type ReactNode, useId, useState } from 'react';
import { useEditor } from '../editing/editor';
import { groupOf, GROUPS, paletteOf, titleOf } from '../flow/kinds';
import type { Slot } from '../flow/outline';
import { Prose } from '../forms/prose';
import type { Dragged } from './dragging';
import { StepIcon } from './step-icon';
import classes from './steps.module.css';

/** The lower, the better it matches. */
function rankOf(kind: StepKind, search: string): number {
  const title = titleOf(kind).toLowerCase();
  const names = `${title} ${kind.type} ${kind.keyword ?? ''}`;
  const tests = [
    title === search,
    title.startsWith(search),
    names.includes(search),
    kind.summary.toLowerCase().includes(search),
  ];
  return tests.indexOf(true);
}

function moveFocus({ key, currentTarget, target }: KeyboardEvent<HTMLElement>): void {
  const stops = [...currentTarget.querySelectorAll<HTMLElement>('input, button')];
  const way = { ArrowDown: 1, ArrowUp: -1 }[key];
  if (way) stops[stops.indexOf(target as HTMLElement) + way]?.focus();
}

/** Without a `slot`, a click adds the step after the selected one, or else last. */
export function Palette({ slot, detailed }: { slot?: Slot; detailed?: boolean }): ReactNode {
  const { outline, add } = useEditor();
  const [typed, setTyped] = useState('');
  const search = typed.trim().toLowerCase();
  const found = paletteOf(outline.shape)
    .filter((kind) => rankOf(kind, search) >= 0)
    .sort((left, right) => rankOf(left, search) - rankOf(right, search));
  const groups = search
    ? [{ name: found.length > 0 ? 'Matches' : 'No step matches.', kinds: found }]
    : GROUPS.map((name) => ({ name, kinds: found.filter((kind) => groupOf(kind) === name) }));
  const choose = (kind: StepKind): void => {
    add(kind, slot);
    setTyped('');
  };
  return (
    <Stack gap="sm" onKeyDown={moveFocus}>
      <TextInput
        aria-label="Search steps"
        placeholder="Search steps"
        size={detailed ? 'sm' : 'xs'}
        leftSection={<IconSearch size={14} aria-hidden />}
        value={typed}
        onChange={(event) => setTyped(event.currentTarget.value)}
        onKeyDown={(event) => {
          if (event.key !== 'Enter' || !search || !found[0]) return;
          event.preventDefault();
          choose(found[0]);
        }}
        data-autofocus
      />
      {groups.map(({ name, kinds }) => (
        <div key={name} role="group" aria-label={name}>
          <Text size="xs" fw={600} c="dimmed" px={6} mb={2}>
            {name}
          </Text>
          {kinds.map((kind, index) => (
            <Kind
              key={kind.type}
              kind={kind}
              detailed={detailed}
              isFirst={search !== '' && index === 0}
              onClick={() => choose(kind)}
            />
          ))}
        </div>
      ))}
    </Stack>
  );
}

function Kind(props: {
  kind: StepKind;
  detailed?: boolean;
  isFirst: boolean;
  onClick(): void;
}): ReactNode {
  const { kind, detailed, isFirst, onClick } = props;
  const data: Dragged = { kind };
  const { setNodeRef, listeners } = useDraggable({ id: useId(), data, disabled: detailed });
  return (
    <UnstyledButton
      ref={setNodeRef}
      className={classes.kind}
      title={detailed ? undefined : kind.summary.replaceAll('`', '')}
      data-first={isFirst || undefined}
      onClick={onClick}
      {...listeners}
    >
      <StepIcon kind={kind} size={detailed ? 30 : 22} />
      <span className={classes.words}>
        {titleOf(kind)}
        {detailed && (
          <span className={classes.gist}>
            <Prose text={kind.summary} />
          </span>
        )}
      </span>
    </UnstyledButton>
  );
}

export function Picker(): ReactNode {
  const { picking, pick, added } = useEditor();
  return (
    <Modal
      opened={picking !== undefined}
      onClose={() => pick(undefined)}
      title="Add a step"
      returnFocus={added === undefined}
      size={520}
      transitionProps={{ exitDuration: 0 }}
    >
      <Palette slot={picking?.slot} detailed />
    </Modal>
  );
}
