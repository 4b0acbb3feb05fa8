import { type Principal, Refusal, type Scope, type User } from '@playbus/contracts';

/** The admin that every workspace has, as whom the operator's key acts there. */
export const OPERATOR_HANDLE = 'operator';

/** What every user who signs in holds. An admin holds all scopes. */
export const EVERYDAY_SCOPES: Scope[] = ['hub-protocol.read', 'hub-protocol.write'];

/**
 * A key hands out nothing that it lacks: no scope, and not a person's standing, which decides
 * proposals. An agent is left to governance, which denies it all of this and logs the attempt.
 */
export function checkGrant(
  { scopes: held, actor }: Pick<Principal, 'scopes' | 'actor'>,
  wanted: { scopes: readonly Scope[]; kind: Principal['actor']['kind'] },
  doing: string,
): Refusal | undefined {
  const lacking = wanted.scopes.filter((scope) => !held.includes(scope));
  if (lacking.length > 0) {
    const message = `This key cannot ${doing}: that gives a scope that it lacks (${lacking.join(', ')}).`;
    return new Refusal('forbidden', 'scope_not_held', message);
  }
  if (wanted.kind !== 'person' || actor.kind !== 'service') return undefined;
  const message = `A service's key cannot ${doing}: that lets someone act as a person. Use a person's key.`;
  return new Refusal('forbidden', 'person_required', message);
}

/** The operator stays an admin, so a workspace can never lose its last one. */
export function checkUserChange({
  handle,
  role,
  disabled,
}: Pick<User, 'handle' | 'role' | 'disabled'>): Refusal | undefined {
  if (handle !== OPERATOR_HANDLE || (role === 'admin' && !disabled)) return undefined;
  const message = `The user "${OPERATOR_HANDLE}" is always an admin, and cannot be disabled.`;
  return new Refusal('conflict', 'operator_is_admin', message);
}

/** `kind` is `unauthenticated` for the user's own request, and `conflict` for one about them. */
export function checkEnabled(
  { handle, disabled }: Pick<User, 'handle' | 'disabled'>,
  kind: 'unauthenticated' | 'conflict',
): Refusal | undefined {
  if (!disabled) return undefined;
  const message = `The user "${handle}" is disabled. An admin can enable them again.`;
  return new Refusal(kind, 'user_disabled', message);
}
