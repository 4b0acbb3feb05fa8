import { Refusal, type Role, type Scope, type User } from '@playbus/contracts';

/** The admin that every workspace has, as whom the operator's key acts there. */
export const OPERATOR_HANDLE = 'operator';

/** A key never gets a scope that its maker lacks. */
export function checkGrant(held: readonly Scope[], wanted: readonly Scope[]): Refusal | undefined {
  const lacking = wanted.filter((scope) => !held.includes(scope));
  if (lacking.length === 0) return undefined;
  const message = `This key cannot give a scope that it lacks: ${lacking.join(', ')}.`;
  return new Refusal('forbidden', 'scope_not_held', message);
}

/** The operator stays an admin, so a workspace can never lose its last one. */
export function checkRoleChange({ handle }: Pick<User, 'handle'>, role: Role): Refusal | undefined {
  if (handle !== OPERATOR_HANDLE || role === 'admin') return undefined;
  const message = `The user "${OPERATOR_HANDLE}" is always an admin.`;
  return new Refusal('conflict', 'operator_is_admin', message);
}
