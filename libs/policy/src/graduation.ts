import type { ApprovalRecord, NewPolicyRule } from '@playbus/contracts';
import { findRule } from './tiers';

const LEAST_DECISIONS = 10;
const LEAST_UNCHANGED = 0.9;

interface Tally extends Omit<ApprovalRecord, 'definitionName' | 'recommendation'> {
  /** Whether the definition itself asked for the latest approval, which no rule overrides. */
  ownWish: boolean;
}

/** One tier looser, once people have long approved nearly everything as it stood. */
export function recommend(
  tally: Tally,
  rules: readonly NewPolicyRule[],
): ApprovalRecord['recommendation'] {
  const { verb, definitionId, approved, edited, rejected, ownWish } = tally;
  const rule = findRule({ verb, step: { definitionId } }, rules, false);
  if (rule && rule.tier !== 'draft_and_approve') return null;
  const decisions = approved + edited + rejected;
  if (decisions < LEAST_DECISIONS || approved / decisions < LEAST_UNCHANGED) return null;
  const caveat = ownWish
    ? ' The playbook itself asks for these approvals (draft_for_approval or risk_tier), so change it too.'
    : '';
  const reason = `${approved} of ${decisions} were approved unchanged.${caveat}`;
  return { tier: 'auto_with_undo', reason };
}
