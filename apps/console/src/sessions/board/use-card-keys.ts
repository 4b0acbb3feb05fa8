import { useWindowEvent } from '@mantine/hooks';
import type { Session } from '@playbus/contracts';
import { type RefObject, useEffect, useRef } from 'react';
import { isShortcut } from '../../ui/keys';
import { canMove } from '../stages';
import type { Move } from '../use-move';

const SIDEWAYS = new Map([
  ['ArrowLeft', -1],
  ['ArrowRight', 1],
]);

interface CardKeys {
  ref: RefObject<HTMLDivElement | null>;
  /** Gives this card the focus again when a change of column has taken it. */
  follow(id: string): void;
}

/** J and K go through the cards. Shift and an arrow move one to the stage before or after. */
export function useCardKeys(sessions: Session[], move: (move: Move) => void): CardKeys {
  const ref = useRef<HTMLDivElement>(null);
  const followed = useRef<string>(undefined);
  const cards = (): HTMLElement[] => [
    ...(ref.current?.querySelectorAll<HTMLElement>('[data-session]') ?? []),
  ];
  const focus = (card?: HTMLElement): void => card?.querySelector('a')?.focus();
  const follow = (id?: string): void => {
    followed.current = id;
  };

  useEffect(() => {
    if (document.activeElement === document.body)
      focus(cards().find(({ dataset }) => dataset.session === followed.current));
  });
  useWindowEvent('pointerdown', () => follow());
  useWindowEvent('keydown', (event) => {
    if (!isShortcut(event)) return;
    const all = cards();
    const at = all.findIndex((card) => card.contains(document.activeElement));
    const session = sessions.find(({ id }) => id === all[at]?.dataset.session);
    const step = event.shiftKey && SIDEWAYS.get(event.key);
    if (event.key === 'j' || (session && event.key === 'ArrowDown')) focus(all[at + 1]);
    else if (event.key === 'k' || (session && event.key === 'ArrowUp')) focus(all[at - 1]);
    else if (step && session && canMove(session)) {
      const { id, stages, currentStage } = session;
      const stage = stages[stages.findIndex(({ key }) => key === currentStage) + step];
      follow(id);
      if (stage) move({ session, stage });
    } else return;
    event.preventDefault();
  });
  return { ref, follow };
}
