import { type Principal, Refusal } from '@playbus/contracts';
import { hasRole } from '@playbus/policy';
import type { Access } from './route';

export function checkAccess(principal: Principal, access: Access): Refusal | undefined {
  if (access.operatorOnly && !principal.operator) {
    return new Refusal('forbidden', 'operator_only', "Only the operator's key can do this.");
  }
  if (!access.scopes.some((scope) => principal.scopes.includes(scope))) {
    const message = `This key lacks the scope ${access.scopes.join(' or ')}.`;
    return new Refusal('forbidden', 'missing_scope', message);
  }
  if (!hasRole(principal.role, access.role)) {
    const message = `This needs the role ${access.role}; the key's user is a ${principal.role}.`;
    return new Refusal('forbidden', 'missing_role', message);
  }
  return undefined;
}
