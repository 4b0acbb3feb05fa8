import { DAY_MS, type Intent, notifyUser, type Rate } from '@playbus/contracts';
import { Duration } from 'luxon';
import { recipientsOf } from './recipients';
import type { Denial, Ruling } from './rulings';

const DRAFTS_PER_USER: Rate = { count: 25, windowMs: DAY_MS };
const DRAFTS_PER_RECIPIENT: Rate = { count: 3, windowMs: 7 * DAY_MS };
const PER_USER = 'rate_limit_per_user';
const PER_RECIPIENT = 'rate_limit_per_recipient';

/** A sequence of moments, to which an action adds its own. */
export interface Counter {
  /** Unique in a workspace. */
  name: string;
  /** Absent when the action counts here but is held to another limit. */
  limit?: Rate & { subject: string; setting: string };
}

interface Party {
  id: string;
  /** As a message names them. */
  handle: string;
}

export interface Counted extends Pick<Intent, 'verb' | 'args' | 'step' | 'guardrails'> {
  /** As `countsAs` says. */
  kind: 'draft' | 'send' | 'notification';
  /** Whose draft or send it is. */
  owner: Party;
  /** For a notification, drafted or not: who gets it. */
  notified?: Party;
}

/** What an action is to rate limits. Nothing, for most, which then cost no counting. */
export function countsAs(
  { verb, risk, guardrails, proposal }: Pick<Intent, 'verb' | 'risk' | 'guardrails' | 'proposal'>,
  ruling: { decision: Ruling['decision']; holdMs?: number },
): Counted['kind'] | undefined {
  if (ruling.decision === 'deny') return undefined;
  const asksPerson = ruling.decision === 'propose' && ruling.holdMs === undefined;
  if (asksPerson && (risk === 'send' || (risk === 'notify' && proposal?.always))) return 'draft';
  const limiting = guardrails ? [guardrails, ...(guardrails.callers ?? [])] : [];
  if (!limiting.some((one) => one.ratePerUser ?? one.ratePerRecipient)) return undefined;
  if (risk === 'send') return 'send';
  return verb === notifyUser.name ? 'notification' : undefined;
}

/**
 * A definition's own limits count its own actions, and those of the runs that its steps start.
 * Every draft also counts for the workspace, whose default limit holds where the definition sets none.
 */
export function countersOf(action: Counted): Counter[] {
  const { kind, owner, notified, guardrails = {} } = action;
  const { ratePerUser, ratePerRecipient, callers = [] } = guardrails;
  const itself = { ...guardrails, definitionId: action.step?.definitionId };
  // A definition that starts itself counts an action once.
  const definitions = new Map([...callers, itself].map((one) => [one.definitionId, one]));
  const counters: Counter[] = [];
  const own = (name: string, subject: string, setting: string): void => {
    for (const [id, limits] of definitions) {
      const rate = setting === PER_USER ? limits.ratePerUser : limits.ratePerRecipient;
      if (rate) counters.push({ name: `${id} ${name}`, limit: { ...rate, subject, setting } });
    }
  };
  const shared = (name: string, subject: string, setting: string, rate?: Rate): void => {
    const limit = rate && { ...rate, subject, setting: `the default for drafts; see ${setting}` };
    if (kind === 'draft') counters.push({ name: `drafts ${name}`, limit });
  };
  // Apart from drafts and sends, so that telling an owner of a draft does not use up their drafts.
  if (kind === 'notification' && notified) {
    own(`notified ${notified.id}`, notified.handle, PER_USER);
  } else {
    own(`by ${owner.id}`, owner.handle, PER_USER);
    shared(`by ${owner.id}`, owner.handle, PER_USER, ratePerUser ? undefined : DRAFTS_PER_USER);
  }
  if (notified) own(`to ${notified.id}`, notified.handle, PER_RECIPIENT);
  for (const recipient of recipientsOf(action.verb, action.args)) {
    own(`to ${recipient}`, recipient, PER_RECIPIENT);
    // The default spares people; a team's channel may well get a draft a day.
    const fallback =
      ratePerRecipient || recipient.startsWith('#') ? undefined : DRAFTS_PER_RECIPIENT;
    shared(`to ${recipient}`, recipient, PER_RECIPIENT, fallback);
  }
  return counters;
}

/**
 * A sliding window is full exactly when the `limit.count`-th latest moment of its counter is still
 * inside it, so that one moment, if there is one, is all that needs reading.
 */
export function checkRate(
  limit: NonNullable<Counter['limit']>,
  moment: number | undefined,
  now: number,
): Denial | undefined {
  const { count, windowMs, subject, setting } = limit;
  if (count > 0 && (moment === undefined || moment <= now - windowMs)) return undefined;
  const window = Duration.fromMillis(windowMs, { locale: 'en' })
    .shiftTo('days', 'hours', 'minutes', 'seconds')
    .toHuman({ showZeros: false });
  const reason = `The limit of ${count} in ${window} is reached for ${subject} (${setting}).`;
  return { decision: 'deny', code: 'rate_limited', reason };
}
