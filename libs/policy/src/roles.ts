import { type Role, ROLES } from '@playbus/contracts';

/** Each role can do all that the ones below it can. */
export function hasRole(held: Role, needed: Role): boolean {
  return ROLES.indexOf(held) <= ROLES.indexOf(needed);
}
