import { type Actor, Refusal, type Risk, type Role } from '@playbus/contracts';
import { hasRole } from './roles';
import { LEAST_ROLE } from './rulings';

/** An agent's or a service's key never stands for its user's judgement, whatever its rights. */
export function checkPerson(actor: Actor, doing: string): Refusal | undefined {
  if (actor.kind === 'person' && actor.agentId === undefined) return undefined;
  return new Refusal('forbidden', 'person_required', `Only a person's key can ${doing}.`);
}

export function checkDecider(
  { ownerId, approverIds, risk }: { ownerId: string; approverIds: string[]; risk: Risk },
  actor: Actor,
  role: Role | undefined,
): Refusal | undefined {
  const notPerson = checkPerson(actor, 'decide a proposal');
  if (notPerson) return notPerson;
  const named = [ownerId, ...approverIds].includes(actor.userId ?? '');
  if (!role || (!named && role !== 'admin')) {
    const message = "Only the proposal's owner, a named approver or an admin can decide it.";
    return new Refusal('forbidden', 'not_an_approver', message);
  }
  if (hasRole(role, LEAST_ROLE[risk])) return undefined;
  const message = `Deciding this needs the role ${LEAST_ROLE[risk]}, as doing it would.`;
  return new Refusal('forbidden', 'missing_role', message);
}
