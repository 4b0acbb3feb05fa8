import type { Intent, Risk, Role, Verdict } from '@playbus/contracts';
import { hasRole } from './roles';

/** The current roles behind an action. A user whom the workspace does not have has none. */
export interface Rights {
  /** Of `actor.userId`. */
  user?: Role;
  /** Of `actor.startedBy`. */
  starter?: Role;
}

/** `instead` says how the work can be done without an approval. */
type Ruling =
  | Exclude<Verdict, { decision: 'propose' }>
  | { decision: 'propose'; reason: string; instead: string };

type Judged = Pick<Intent, 'verb' | 'risk' | 'actor'>;

const LEAST_ROLE: Record<Risk, Role> = {
  read: 'member',
  notify: 'member',
  write: 'member',
  delete: 'member',
  process: 'member',
  call: 'member',
  send: 'member',
  gate: 'member',
  configure: 'developer',
  access: 'admin',
};

/** Permission comes first, so nothing is proposed that its user could not have done. */
export function judge(intent: Judged, rights: Rights): Ruling {
  const { actor } = intent;
  const whose = actor.kind === 'run' ? "the run's owner" : "the key's user";
  return (
    checkRole(intent, whose, rights.user) ??
    (actor.startedBy ? checkRole(intent, 'the user who started the run', rights.starter) : null) ??
    applyTier(intent)
  );
}

/** There is nowhere to file a proposal, so what needs one is denied. */
export function toVerdict(ruling: Ruling): Verdict {
  if (ruling.decision !== 'propose') return ruling;
  return deny('approval_required', `${ruling.reason} ${ruling.instead}`);
}

function checkRole({ verb, risk }: Judged, who: string, role?: Role): Verdict | undefined {
  if (!role) return deny('unknown_user', `${verb} is denied: ${who} is not in this workspace.`);
  if (hasRole(role, LEAST_ROLE[risk])) return undefined;
  return deny('missing_role', `${verb} needs the role ${LEAST_ROLE[risk]}; ${who} is a ${role}.`);
}

function applyTier({ verb, risk, actor }: Judged): Ruling {
  const byAgent = actor.agentId !== undefined;
  if (byAgent && risk === 'access') {
    const reason = `${verb} is denied: an agent cannot change workspaces, users or keys.`;
    return deny('agent_not_allowed', reason);
  }
  if (byAgent && (risk === 'configure' || risk === 'delete')) {
    return {
      decision: 'propose',
      reason: `${verb} needs a person's approval when an agent is behind it.`,
      instead: 'Have a person do it with their own key.',
    };
  }
  if (risk === 'send' && (byAgent || actor.kind !== 'person')) {
    return {
      decision: 'propose',
      reason: `${verb} needs a person's approval when its recipient or host is chosen at run time.`,
      instead: 'Write the host in the definition, or in a workspace constant.',
    };
  }
  return { decision: 'allow' };
}

function deny(code: string, reason: string): Verdict {
  return { decision: 'deny', code, reason };
}
