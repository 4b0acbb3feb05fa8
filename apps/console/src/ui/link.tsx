import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'react-router';

/** To another page of the console, in the type of the text around it. */
export function link(to: string, label: string): ReactNode {
  return (
    <Anchor component={Link} to={to} inherit>
      {label}
    </Anchor>
  );
}
