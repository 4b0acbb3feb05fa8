import {
  ActionIcon,
  Combobox,
  Text,
  Textarea,
  type TextareaProps,
  useCombobox,
} from '@mantine/core';
import { IconBraces } from '@tabler/icons-react';
import { createContext, type ReactNode, useContext, useEffect, useRef, useState } from 'react';
import { completing, type Completing, type Completion } from '../flow/completions';

/** The names that the fields inside it may read. */
export const Completions = createContext<Completion[]>([]);

interface CompletingInputProps extends Omit<TextareaProps, 'value' | 'onChange'> {
  value: string;
  onChange(text: string): void;
  /** Names stand in it bare, without `{{ }}`. */
  isExpression?: boolean;
}

export function CompletingInput(props: CompletingInputProps): ReactNode {
  const { value, onChange, isExpression = false, ...rest } = props;
  const all = useContext(Completions);
  const input = useRef<HTMLTextAreaElement>(null);
  const [offer, setOffer] = useState<Completing & { to: number; opening?: string }>();
  const combobox = useCombobox({
    opened: offer !== undefined,
    onOpenedChange: (opens) => opens || setOffer(undefined),
  });
  useEffect(() => {
    if (offer) combobox.selectFirstOption();
  }, [offer]);

  const take = (name: string): void => {
    const field = input.current;
    if (!offer || !field) return;
    const gap = value.slice(0, offer.from).endsWith('{{') ? ' ' : '';
    // Through the element, which leaves the caret just after the name.
    field.setRangeText(
      `${offer.opening ?? gap}${name}${offer.closing}`,
      offer.from,
      offer.to,
      'end',
    );
    onChange(field.value);
    setOffer(undefined);
  };
  const offerAll = (): void => {
    const { selectionStart: from = 0, selectionEnd: to = 0 } = input.current ?? {};
    const [opening, closing] = isExpression ? ['', ''] : ['{{ ', ' }}'];
    input.current?.focus();
    setOffer({ from, to, options: all.slice(0, 200), opening, closing });
  };
  const insert = (
    <ActionIcon
      variant="subtle"
      color="gray"
      size={24}
      tabIndex={-1}
      aria-label="Insert a value"
      onMouseDown={(event) => event.preventDefault()}
      onClick={offerAll}
    >
      <IconBraces size={14} />
    </ActionIcon>
  );
  return (
    <Combobox store={combobox} onOptionSubmit={take} keepMounted={false} shadow="md">
      <Combobox.Target
        withKeyboardNavigation={offer !== undefined}
        withAriaAttributes={offer !== undefined}
      >
        <Textarea
          ref={input}
          autosize
          maxRows={12}
          spellCheck={!isExpression}
          styles={
            isExpression
              ? { input: { fontFamily: 'var(--mantine-font-family-monospace)' } }
              : undefined
          }
          rightSection={all.length > 0 && insert}
          {...rest}
          value={value}
          onBlur={() => setOffer(undefined)}
          onChange={({ currentTarget: { value: text, selectionStart: to } }) => {
            const found = completing(text, to, all, isExpression);
            onChange(text);
            setOffer(found && { ...found, to });
          }}
        />
      </Combobox.Target>
      <Combobox.Dropdown>
        <Combobox.Options mah={260} style={{ overflowY: 'auto' }} aria-label="Values" tabIndex={0}>
          {offer?.options.map(({ name, detail }) => (
            <Combobox.Option key={name} value={name}>
              <Text size="xs" ff="monospace" fw={600}>
                {name}
              </Text>
              <Text size="xs" truncate>
                {detail}
              </Text>
            </Combobox.Option>
          ))}
        </Combobox.Options>
      </Combobox.Dropdown>
    </Combobox>
  );
}
