import { IconSearch } from '@tabler/icons-react';
import type { ReactNode } from 'react';
import { ParameterInput } from '../tasks/parameter-input';

/** Keeps `q` in the address. */
export function SearchBox({ label }: { label: string }): ReactNode {
  return (
    <ParameterInput
      isSearch
      name="q"
      label="Search"
      placeholder={label}
      flex="1 1 240px"
      maxLength={200}
      leftSection={<IconSearch size={15} aria-hidden />}
    />
  );
}
