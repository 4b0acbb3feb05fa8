import { useWindowEvent } from '@mantine/hooks';
import { moveStep, removeStep, slotBeyond } from '../flow/step-edits';
import type { Editor } from './editor';
import { redo, undo } from './history';

export function useKeys(editor: Editor, save: () => void): void {
  const { outline, selected, readOnly, isReadable, edit, change, select, pick } = editor;
  const move = (way: 1 | -1): void => {
    const slot = selected && slotBeyond(outline, selected, way);
    if (slot) edit((text) => moveStep(text, outline, selected, slot));
  };
  const remove = (): void => {
    if (selected) edit((text) => removeStep(text, outline, selected));
    select(undefined);
  };
  useWindowEvent('keydown', (event) => {
    const target = event.target as HTMLElement;
    const isTyping = target.closest('input, textarea, [contenteditable="true"]') !== null;
    const isElsewhere = target.closest('[role="dialog"], [role="menu"], [data-own-undo]') !== null;
    const isOnStep = target.closest('[data-step]') !== null;
    const modifiers = `${event.ctrlKey || event.metaKey ? 'mod+' : ''}${event.altKey ? 'alt+' : ''}${event.shiftKey ? 'shift+' : ''}`;
    const actions: Record<string, false | (() => void)> = {
      'mod+s': save,
      'mod+z': !isElsewhere && ((): void => change(undo)),
      'mod+shift+z': !isElsewhere && ((): void => change(redo)),
      'mod+y': !isElsewhere && ((): void => change(redo)),
      n: !isTyping && !isElsewhere && isReadable && ((): void => pick({})),
      delete: isOnStep && remove,
      backspace: isOnStep && remove,
      'alt+arrowup': isOnStep && ((): void => move(-1)),
      'alt+arrowdown': isOnStep && ((): void => move(1)),
    };
    // Autofill sends a keydown without a key.
    const action = event.key && actions[modifiers + event.key.toLowerCase()];
    if (!action || readOnly) return;
    event.preventDefault();
    action();
  });
}
