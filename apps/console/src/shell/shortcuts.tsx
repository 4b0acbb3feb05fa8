import { Group, Kbd, Stack } from '@mantine/core';
import { useWindowEvent } from '@mantine/hooks';
import { type ReactNode, useRef } from 'react';
import { useNavigate } from 'react-router';
import { useMe } from '../session/me';
import { isShortcut } from '../ui/keys';
import { sectionsFor } from './sections';

export const MODIFIER = /Mac|iPhone|iPad/.test(navigator.userAgent) ? '⌘' : 'Ctrl';

const CHORD_MS = 1500;

/** G and a section's key go there; ? asks for help. */
export function useShortcuts(showHelp: () => void): void {
  const navigate = useNavigate();
  const sections = sectionsFor(useMe());
  const chordUntil = useRef(0);
  const onKey = (event: KeyboardEvent): void => {
    if (!isShortcut(event)) return;
    const section =
      event.timeStamp < chordUntil.current && sections.find(({ key }) => key === event.key);
    chordUntil.current = event.key === 'g' ? event.timeStamp + CHORD_MS : 0;
    if (event.key === '?') showHelp();
    if (!section) return;
    event.preventDefault();
    void navigate(section.path);
  };
  // Before the page's own, so that G then A never also does what A does there.
  useWindowEvent('keydown', onKey, true);
}

export function ShortcutList(): ReactNode {
  const shortcuts = [
    ['Search and commands', MODIFIER, 'K'],
    ['Next or previous row', 'J', 'K'],
    ['Open the row', 'Enter'],
    ['Select the row', 'X'],
    ['Add a record, an event or a setting', 'N'],
    ...sectionsFor(useMe()).map(({ label, key }) => [`Go to ${label}`, 'G', key.toUpperCase()]),
    ['Show this list', '?'],
  ];
  return (
    <Stack gap={8}>
      {shortcuts.map(([label, ...keys]) => (
        <Group key={label} justify="space-between">
          {label}
          <Group gap={4}>
            {keys.map((key) => (
              <Kbd key={key} size="xs">
                {key}
              </Kbd>
            ))}
          </Group>
        </Group>
      ))}
    </Stack>
  );
}
