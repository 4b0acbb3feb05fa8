import { type Me, type Role, ROLES } from '@playbus/contracts';
import { createContext, useContext } from 'react';

export const MeContext = createContext<Me | undefined>(undefined);

/** Who is signed in. Every page inside the shell has someone. */
export function useMe(): Me {
  return useContext(MeContext) as Me;
}

export function hasRole({ user }: Me, least: Role): boolean {
  return ROLES.indexOf(user.role) <= ROLES.indexOf(least);
}
