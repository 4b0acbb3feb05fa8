import type { KeyKind, Role, Scope } from '../actor';
import { type ById, defineRequest, defineVerb, type Page, type PageRequest } from '../request';
import type { Principal, User } from './governance';

export interface Workspace {
  id: string;
  name: string;
  createdAt: string;
}

export const createWorkspace = defineVerb<{ name: string }, Workspace>(
  'governance',
  'workspace.create',
  'access',
);

/** Without `all`, the page holds only the workspace that asks. */
export const listWorkspaces = defineRequest<PageRequest & { all: boolean }, Page<Workspace>>(
  'governance',
  'workspace.list',
);

export interface NewUser {
  handle: string;
  email: string;
  role: Role;
  timezone?: string;
}

export const createUser = defineVerb<NewUser, User>('governance', 'user.create', 'access');

/** `user` is an id, a handle or an email address. */
export interface UserChange {
  user: string;
  role?: Role;
  timezone?: string;
  disabled?: boolean;
}

export const changeUser = defineVerb<UserChange, User>('governance', 'user.change', 'access');

export const listUsers = defineRequest<PageRequest, Page<User>>('governance', 'user.list');

export interface Membership {
  workspace: Workspace;
  user: User;
}

/** `id` is the user's. */
export const readMembership = defineRequest<ById, Membership>('governance', 'user.membership');

/** Whose a key is, and what it may do. */
export interface Me extends Membership, Pick<Principal, 'keyId' | 'scopes' | 'operator'> {
  kind: Principal['actor']['kind'];
}

export interface ApiKey {
  id: string;
  workspaceId: string;
  name: string | null;
  kind: KeyKind;
  userId: string;
  scopes: Scope[];
  createdAt: string;
  revokedAt: string | null;
}

export interface NewKey {
  kind: KeyKind;
  scopes: Scope[];
  name?: string;
  /** A user's id, handle or email. Defaults to the actor's user. */
  userId?: string;
}

/** `keyHash` is the secret's SHA-256 in hex. It must be kept out of the action log. */
export const createKey = defineVerb<NewKey & { keyHash: string }, ApiKey>(
  'governance',
  'key.create',
  'access',
);

export const revokeKey = defineVerb<{ id: string }, ApiKey>('governance', 'key.revoke', 'access');

export const listKeys = defineRequest<PageRequest, Page<ApiKey>>('governance', 'key.list');
