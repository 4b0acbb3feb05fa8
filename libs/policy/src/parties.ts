import { type Intent, type NewNotification, notifyUser } from '@playbus/contracts';
import type { Counted } from './rates';
import type { Denial } from './rulings';

type Named = Pick<Intent, 'verb' | 'args' | 'risk' | 'actor' | 'guardrails' | 'proposal'>;

export interface Parties<Party = Counted['owner']> {
  owner: Party;
  approvers: Party[];
  /** For a notification: who gets it. */
  notified?: Party;
}

/** The users whom an action names, each by id, handle or email. */
export function partiesNamed(action: Named): Parties<string> {
  const { verb, args, risk, actor, guardrails, proposal } = action;
  // A personal run's drafts go to its own user, whomever the step names. Its gates do not.
  const terms = guardrails?.scope === 'personal' && risk !== 'gate' ? undefined : proposal;
  const approvers = terms?.approvers ?? [];
  // Whoever starts a run must not become the judge of a gate that names others.
  const named = terms?.owner ?? (terms?.waits ? approvers[0] : undefined);
  const owner = named ?? actor.startedBy ?? actor.userId ?? '';
  if (verb !== notifyUser.name) return { owner, approvers };
  return { owner, approvers, notified: (args as NewNotification).user ?? actor.userId ?? '' };
}

/** An owner or approver who is nobody stops the action. An unknown `notified` is the verb's to refuse. */
export function findParties<Party>(
  names: Parties<string>,
  find: (name: string) => Party | undefined,
): Parties<Party> | Denial {
  const missing = [names.owner, ...names.approvers].find((name) => !find(name));
  if (missing !== undefined) {
    const part = names.approvers.includes(missing) ? 'approver' : 'owner';
    const reason = `Its ${part} "${missing}" is not a user of this workspace.`;
    return { decision: 'deny', code: `unknown_${part}`, reason };
  }
  return {
    owner: find(names.owner) as Party,
    approvers: names.approvers.map((name) => find(name) as Party),
    notified: names.notified === undefined ? undefined : find(names.notified),
  };
}
