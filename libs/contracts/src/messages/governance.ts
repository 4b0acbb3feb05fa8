import type { Actor, Role, Scope } from '../actor';
import { defineRequest, type InWorkspace } from '../request';

/** What a key may do in the workspace that a request names. */
export interface Principal {
  keyId: string;
  workspaceId: string;
  actor: Actor & { userId: string };
  role: Role;
  scopes: Scope[];
  /** Holds `PLAYBUS_ADMIN_KEY`. */
  operator: boolean;
}

/** `keyHash` is the key's SHA-256 in hex. `workspace`, an id or a name, defaults to the key's own. */
export const authenticate = defineRequest<{ keyHash: string; workspace?: string }, Principal>(
  'governance',
  'key.authenticate',
);

/** Announced when a key or a user's rights change, so that gateways forget what they knew. */
export const ACCESS_CHANGED = 'access';

export interface User {
  id: string;
  workspaceId: string;
  handle: string;
  email: string | null;
  role: Role;
  timezone: string;
  /** Has no rights: no key, sign-in or run acts as them. */
  disabled: boolean;
  createdAt: string;
}

/** Its detail is the `User`. Triggering gets it, for the schedules that follow a user's zone. */
export const USER_CHANGED = 'playbus.user.changed';

/** `user` is an id, a handle or an email address. */
export const findUser = defineRequest<InWorkspace & { user: string }, User>(
  'governance',
  'user.find',
);
