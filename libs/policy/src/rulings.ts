import {
  callUnlisted,
  type Intent,
  type NewPolicyRule,
  type Risk,
  type Role,
  type Tier,
  type User,
  type Verdict,
} from '@playbus/contracts';
import { checkRecipients } from './recipient-lists';
import { hasRole } from './roles';
import { isAgentsLaunch, isOff, isReversible, type Tiered, type Tiering, tierOf } from './tiers';

/** The current roles behind an action. A user whom the workspace does not have has none. */
export interface Rights {
  /** Of `actor.userId`. */
  user?: Role;
  /** Of `actor.startedBy`. */
  starter?: Role;
  /** The handle of either, if they are disabled. */
  disabled?: string;
}

type Holder = Pick<User, 'handle' | 'role' | 'disabled'>;

export function rightsOf(user?: Holder, starter?: Holder): Rights {
  const disabled = user?.disabled ? user : starter?.disabled ? starter : undefined;
  return { user: user?.role, starter: starter?.role, disabled: disabled?.handle };
}

export type Denial = Extract<Verdict, { decision: 'deny' }>;

export type Ruling =
  | Denial
  | { decision: 'allow'; tier: Tier; undoWindowMs?: number }
  /** With `holdMs`, nobody need approve it: it goes after that time unless someone stops it. */
  | { decision: 'propose'; tier: Tier; reason: string; holdMs?: number };

type Judged = Tiered & Pick<Intent, 'args' | 'excluded'>;

export const LEAST_ROLE: Record<Risk, Role> = {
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

const WHY_DRAFTED: Record<Tiering['source'], string> = {
  default: 'It goes to someone outside.',
  rule: 'A policy rule asks for approval.',
  risk_tier: 'The risk_tier of its playbook asks for approval.',
};

/**
 * Everything about an action that needs no memory of earlier ones. Permission comes first, so
 * nothing is proposed that its user could not have done.
 */
export function judge(intent: Judged, rights: Rights, rules: readonly NewPolicyRule[]): Ruling {
  return (
    checkListed(intent) ??
    checkRights(intent, rights) ??
    checkSwitchedOn(intent, rules) ??
    checkRecipients(intent) ??
    applyTier(intent, rules)
  );
}

export function checkSwitchedOn(
  intent: Tiered,
  rules: readonly NewPolicyRule[],
): Denial | undefined {
  return isOff(intent, rules)
    ? deny('verb_off', `${intent.verb} is denied: a policy rule has turned it off.`)
    : undefined;
}

function checkListed({ verb, proposal }: Judged): Denial | undefined {
  if (verb !== callUnlisted.name) return undefined;
  return deny('verb_not_listed', `"${proposal?.tool}" is not among the verbs of this agent step.`);
}

function checkRights(intent: Judged, rights: Rights): Denial | undefined {
  const { verb, risk, actor } = intent;
  if (rights.disabled !== undefined) {
    const reason = `${verb} is denied: it needs the rights of "${rights.disabled}", who is disabled.`;
    return deny('user_disabled', reason);
  }
  const whose = actor.kind === 'run' ? "the run's owner" : "the key's user";
  const lacking =
    checkRole(intent, whose, rights.user) ??
    (actor.startedBy
      ? checkRole(intent, 'the user who started the run', rights.starter)
      : undefined);
  if (lacking || risk !== 'access' || actor.agentId === undefined) return lacking;
  const reason = `${verb} is denied: an agent cannot change workspaces, users, keys, secrets or policy.`;
  return deny('agent_not_allowed', reason);
}

function checkRole({ verb, risk }: Judged, who: string, role?: Role): Denial | undefined {
  if (!role) return deny('unknown_user', `${verb} is denied: ${who} is not in this workspace.`);
  if (hasRole(role, LEAST_ROLE[risk])) return undefined;
  return deny('missing_role', `${verb} needs the role ${LEAST_ROLE[risk]}; ${who} is a ${role}.`);
}

/** Why an action is a proposal whatever its tier. */
function alwaysProposed({ risk, actor, proposal }: Judged): string | undefined {
  if (risk === 'gate') return 'The run asks for approval before it goes on.';
  if (proposal?.always || proposal?.needsEdit) return 'It was filed as a draft.';
  if (actor.agentId === undefined) return undefined;
  if (risk === 'configure') return 'An agent wants to change a definition or a setting.';
  return risk === 'delete' ? 'An agent wants to delete something.' : undefined;
}

function applyTier(intent: Judged, rules: readonly NewPolicyRule[]): Ruling {
  const always = alwaysProposed(intent);
  if (always) return { decision: 'propose', tier: 'draft_and_approve', reason: always };
  const { tier, source, windowMs } = tierOf(intent, rules);
  if (tier === 'auto') return { decision: 'allow', tier };
  if (source === 'default' && isAgentsLaunch(intent))
    return { decision: 'propose', tier, reason: 'An agent wants to run a playbook.' };
  if (tier !== 'auto_with_undo') return { decision: 'propose', tier, reason: WHY_DRAFTED[source] };
  if (isReversible(intent)) return { decision: 'allow', tier, undoWindowMs: windowMs };
  const reason = 'It cannot be taken back, so it is held for its undo window.';
  return { decision: 'propose', tier, reason, holdMs: windowMs };
}

function deny(code: string, reason: string): Denial {
  return { decision: 'deny', code, reason };
}
