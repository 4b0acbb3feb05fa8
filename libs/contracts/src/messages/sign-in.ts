// Signing in to the console. Tokens and passwords stay in the gateway: only their hashes travel.
import { type ById, defineRequest, defineVerb } from '../request';
import type { Principal } from './governance';

export const SIGN_IN_SECONDS = 14 * 24 * 60 * 60;

/** Starts the `keyId` of a principal that came with a cookie. */
export const SIGN_IN_KEY = 'sign-in:';

export interface SignInLink {
  url: string;
  handle: string;
  expiresAt: string;
}

export interface SignInMethods {
  /** The host of the OpenID provider, if one is set. */
  provider: string | null;
}

export interface PasswordStanding {
  isSet: boolean;
  /** Whether a change must name the present one. */
  needsCurrent: boolean;
}

export interface NewLink {
  /** An id, a handle or an email address. */
  user: string;
  linkHash: string;
  byOperator: boolean;
}

export const createSignInLink = defineVerb<NewLink, Omit<SignInLink, 'url'>>(
  'governance',
  'user.link',
  'access',
);

/** Ends a user's sign-ins and unused links, and removes their password. */
export const revokeSignIns = defineVerb<Omit<NewLink, 'linkHash'>, { handle: string }>(
  'governance',
  'user.sign_out',
  'access',
);

export type Proof =
  | { method: 'link'; linkHash: string }
  /** The stored hash that the password matched. Its salt makes it one user's. */
  | { method: 'password'; userId: string; passwordHash: string }
  | { method: 'oidc'; email: string; workspace?: string };

export const openSignIn = defineRequest<
  { tokenHash: string; proof: Proof },
  { workspaceId: string }
>('governance', 'sign_in.open');

export const closeSignIn = defineRequest<{ tokenHash: string }, null>(
  'governance',
  'sign_in.close',
);

export const readSignIn = defineRequest<{ tokenHash: string; workspace?: string }, Principal>(
  'governance',
  'sign_in.read',
);

export interface StoredPassword {
  userId: string;
  passwordHash: string;
}

/** Counts one attempt, and gives what to check it against: an address can be in several workspaces. */
export const attemptPassword = defineRequest<
  { email: string; workspace?: string; from: string },
  StoredPassword[]
>('governance', 'password.attempt');

/** `id` is the sign-in's. */
export const readPasswordStanding = defineRequest<ById, PasswordStanding & { email: string }>(
  'governance',
  'password.standing',
);

/** `id` is the sign-in that asks, which is the only one of its user to last. */
export const setPassword = defineRequest<ById & { passwordHash: string }, null>(
  'governance',
  'password.set',
);
