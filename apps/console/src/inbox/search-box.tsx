import { TextInput } from '@mantine/core';
import { useDebouncedCallback } from '@mantine/hooks';
import { IconSearch } from '@tabler/icons-react';
import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useSearchParams } from 'react-router';
import { useKeys } from './use-keys';

/** Sets or removes one filter in the address. */
export function useSetFilter(): (name: string, value: string | null) => void {
  const [, setSearch] = useSearchParams();
  return (name, value) => {
    // From the address itself, since another filter may have been set since the last render.
    const search = new URLSearchParams(location.search);
    if (value) search.set(name, value);
    else search.delete(name);
    setSearch(search, { replace: true });
  };
}

/** Keeps `q` in the address. The key / goes to it. */
export function SearchBox({ label }: { label: string }): ReactNode {
  const q = useSearchParams()[0].get('q') ?? '';
  const [typed, setTyped] = useState(q);
  const input = useRef<HTMLInputElement>(null);
  const setFilter = useSetFilter();
  const search = useDebouncedCallback((text: string) => setFilter('q', text.trim()), 250);
  useEffect(() => {
    if (document.activeElement !== input.current) setTyped(q);
  }, [q]);
  useKeys({ '/': () => input.current?.focus() });
  return (
    <TextInput
      ref={input}
      type="search"
      flex="1 1 240px"
      aria-label={label}
      placeholder={label}
      maxLength={200}
      leftSection={<IconSearch size={15} aria-hidden />}
      value={typed}
      onChange={({ target: { value } }) => {
        setTyped(value);
        search(value);
      }}
    />
  );
}
