import {
  defineRequest,
  defineVerb,
  type InWorkspace,
  type Page,
  type PageRequest,
} from '../request';
import type { Actor } from '../actor';
import { type Tier, TIERS } from './actions';

/** From the strictest to the loosest. A verb that is `off` is denied. */
export const RULE_TIERS = ['off', ...TIERS] as const;
export type RuleTier = (typeof RULE_TIERS)[number];

export interface NewPolicyRule {
  verb: string;
  tier: RuleTier;
  /** The playbook or automation that it is for. Without one, the whole workspace. */
  definitionId: string | null;
  /** Whether it is for actions that an agent is behind, or for all others. */
  forAgents: boolean;
  undoWindowMs: number | null;
}

export interface PolicyRule extends NewPolicyRule {
  id: string;
  workspaceId: string;
  createdBy: string;
  createdAt: string;
}

/** Replaces the rule with the same verb, definition and `forAgents`. */
export const setPolicyRule = defineVerb<NewPolicyRule, PolicyRule>(
  'governance',
  'policy_rule.set',
  'access',
);

export const removePolicyRule = defineVerb<{ id: string }, PolicyRule>(
  'governance',
  'policy_rule.remove',
  'access',
);

export const listPolicyRules = defineRequest<PageRequest, Page<PolicyRule>>(
  'governance',
  'policy_rule.list',
);

/** Those of the verbs that a rule would deny to this actor, in this playbook. */
export const findVerbsOff = defineRequest<
  InWorkspace & { definitionId: string; actor: Actor; verbs: string[] },
  string[]
>('governance', 'policy_rule.find_off');

/** How people have decided on one verb of one playbook or automation. */
export interface ApprovalRecord {
  definitionId: string;
  definitionName: string | null;
  verb: string;
  /** Approved unchanged. */
  approved: number;
  edited: number;
  rejected: number;
  /** Advice for an admin. Nothing applies it. */
  recommendation: { tier: Tier; reason: string } | null;
}

export const readApprovalHistory = defineRequest<InWorkspace, ApprovalRecord[]>(
  'governance',
  'approval_history.read',
);
