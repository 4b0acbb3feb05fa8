import type { Actor, Origin, Role, Scope } from '../actor';
import {
  defineRequest,
  type InWorkspace,
  type Page,
  type PageRequest,
  type Risk,
} from '../request';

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
  createdAt: string;
}

/** `user` is an id, a handle or an email address. */
export const findUser = defineRequest<InWorkspace & { user: string }, User>(
  'governance',
  'user.find',
);

/** An action that someone means to perform. */
export interface Intent extends Origin {
  key: string;
  verb: string;
  risk: Risk;
  args: unknown;
  /** For an action of a run. */
  step?: { definitionId: string; nodeId: string };
}

export type Verdict = { decision: 'allow' } | { decision: 'deny'; code: string; reason: string };

/** One verdict per intent, in order. Each is logged once, and given again for the same key. */
export const authorize = defineRequest<Intent[], Verdict[]>('governance', 'action.authorize');

export const ACTION_OUTCOMES = ['allowed', 'denied'] as const;
export type ActionOutcome = (typeof ACTION_OUTCOMES)[number];

/** An entry of the action log. */
export interface LoggedAction extends Pick<Intent, 'verb' | 'risk' | 'args' | 'actor' | 'step'> {
  /** The action's key. */
  id: string;
  runId: string | null;
  outcome: ActionOutcome;
  /** Why it was denied. */
  code: string | null;
  reason: string | null;
  createdAt: string;
}

export interface ActionFilter {
  runId?: string;
  outcome?: ActionOutcome;
  /** Who acted, or started the run by hand, or else owns it. */
  userId?: string;
}

export const listActions = defineRequest<PageRequest & ActionFilter, Page<LoggedAction>>(
  'governance',
  'action.list',
);
