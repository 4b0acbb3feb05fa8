/** Whether a plain key is free to be a shortcut: it is not being typed, and no dialog or menu is open. */
export function isShortcut({
  target,
  ctrlKey,
  metaKey,
  altKey,
  defaultPrevented,
}: KeyboardEvent): boolean {
  const busy =
    'input:not([type=checkbox], [type=radio]), textarea, select, [contenteditable], [role=dialog], [role=menu]';
  const isTaken = target instanceof Element && target.closest(busy) !== null;
  return !(isTaken || ctrlKey || metaKey || altKey || defaultPrevented);
}
