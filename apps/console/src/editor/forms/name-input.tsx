import { TextInput, type TextInputProps } from '@mantine/core';
import { type ReactNode, useState } from 'react';

interface NameInputProps extends Omit<TextInputProps, 'value'> {
  value: string;
  /** The names that others have. */
  taken: string[];
  onRename(name: string): void;
}

/** A name changes once it is typed whole: on the way there it may be blank, or another's. */
export function NameInput({ value, taken, onRename, ...rest }: NameInputProps): ReactNode {
  const [typed, setTyped] = useState<string>();
  const name = (typed ?? value).trim();
  const fault =
    name === ''
      ? 'It needs a name.'
      : name !== value && taken.includes(name) && 'That name is taken.';
  const commit = (): void => {
    if (!fault && name !== value) onRename(name);
    setTyped(undefined);
  };
  return (
    <TextInput
      spellCheck={false}
      {...rest}
      value={typed ?? value}
      error={fault || rest.error}
      onChange={(event) => setTyped(event.currentTarget.value)}
      onBlur={commit}
      onKeyDown={(event) => event.key === 'Enter' && commit()}
    />
  );
}
