import type { ReactNode } from 'react';
import { Outlet } from 'react-router';

export function Shell(): ReactNode {
  return <Outlet />;
}
