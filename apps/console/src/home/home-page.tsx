import type { ReactNode } from 'react';
import { Page } from '../ui/page';

export function Component(): ReactNode {
  return <Page title="Home" />;
}
