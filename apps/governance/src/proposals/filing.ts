import type { Intent } from '@playbus/contracts';
import type { Parties, Ruling } from '@playbus/policy';
import type { Filing } from '../actions/action';

/** A hundred years: a later moment may be no date at all. */
const MAX_WAIT_MS = 3_155_760_000_000;

export function waitsFor({ proposal, step }: Intent): boolean {
  return proposal?.waits ?? step !== undefined;
}

export function toFiling(
  intent: Intent,
  { reason, holdMs }: Extract<Ruling, { decision: 'propose' }>,
  { owner, approvers }: Parties,
  time: string,
): Filing {
  const { guardrails, proposal } = intent;
  const after = (waitMs?: number): string | undefined =>
    waitMs === undefined
      ? undefined
      : new Date(Date.parse(time) + Math.min(waitMs, MAX_WAIT_MS)).toISOString();
  return {
    reason,
    ownerId: owner.id,
    approverIds: [...new Set(approvers.map(({ id }) => id))],
    waits: waitsFor(intent),
    ownWish: Boolean(proposal?.always) || guardrails?.riskTier === 'draft_and_approve',
    guardrails,
    context: proposal?.context,
    needsEdit: proposal?.needsEdit,
    expiresAt: holdMs === undefined ? after(proposal?.expiresInMs) : undefined,
    releaseAt: after(holdMs),
  };
}
