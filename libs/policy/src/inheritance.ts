import { type Guardrails, TIERS } from '@playbus/contracts';

/** What of a run's guardrails also binds the runs that its steps start. */
export function handDown(definitionId: string, guardrails?: Guardrails): Guardrails | undefined {
  if (!guardrails) return undefined;
  const { riskTier, excludeRecipientsIn, callers = [] } = guardrails;
  const { ratePerUser, ratePerRecipient, allowedRecipients } = guardrails;
  const own = { definitionId, ratePerUser, ratePerRecipient, allowedRecipients };
  const binds = ratePerUser ?? ratePerRecipient ?? allowedRecipients;
  return { riskTier, excludeRecipientsIn, callers: binds ? [...callers, own] : callers };
}

/** A definition's guardrails, tightened by those that were handed down to its run. */
export function inherit(own?: Guardrails, handed?: Guardrails): Guardrails | undefined {
  if (!own || !handed) return own ?? handed;
  const kinds = [own, handed].flatMap(({ excludeRecipientsIn = [] }) => excludeRecipientsIn);
  return {
    ...own,
    riskTier: TIERS.find((tier) => tier === own.riskTier || tier === handed.riskTier),
    excludeRecipientsIn: kinds.length > 0 ? [...new Set(kinds)] : undefined,
    callers: handed.callers,
  };
}
