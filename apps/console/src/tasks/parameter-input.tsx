import { CloseButton, TextInput, type TextInputProps } from '@mantine/core';
import { useDebouncedCallback, useWindowEvent } from '@mantine/hooks';
import { type ReactNode, useRef, useState } from 'react';
import { isShortcut } from '../ui/keys';
import { useParameter } from './parts';

interface ParameterInputProps extends TextInputProps {
  name: string;
  label: string;
  /** A page's search applies as it is typed, and / leads to it. Any other waits for Enter. */
  isSearch?: boolean;
}

/** A filter whose text is kept in the address. */
export function ParameterInput({
  name,
  label,
  isSearch,
  ...looks
}: ParameterInputProps): ReactNode {
  const [applied, apply] = useParameter(name);
  const [draft, setDraft] = useState({ applied, text: applied, sent: applied });
  if (draft.applied !== applied)
    setDraft({
      ...draft,
      applied,
      text: applied === draft.sent ? draft.text : applied,
      sent: applied,
    });
  const send = (text: string): void => {
    setDraft((last) => ({ ...last, sent: text.trim() }));
    apply(text.trim());
  };
  const sendSoon = useDebouncedCallback(send, 300);
  const input = useRef<HTMLInputElement>(null);
  useWindowEvent('keydown', (event) => {
    if (!isSearch || event.key !== '/' || !isShortcut(event)) return;
    event.preventDefault();
    input.current?.focus();
  });
  const type = (text: string): void => {
    setDraft({ ...draft, text });
    if (isSearch) sendSoon(text);
    else if (text === '') send(text);
  };
  return (
    <TextInput
      {...looks}
      ref={input}
      aria-label={label}
      autoComplete="off"
      spellCheck={false}
      value={draft.text}
      onChange={({ target }) => type(target.value)}
      onKeyDown={({ key }) => key === 'Enter' && send(draft.text)}
      onBlur={() => !isSearch && draft.text.trim() !== applied && send(draft.text)}
      rightSection={
        draft.text && (
          <CloseButton
            size="sm"
            aria-label={`Clear the ${label.toLowerCase()}`}
            onClick={() => type('')}
          />
        )
      }
    />
  );
}
