import {
  DAY_MS,
  type Intent,
  type NewPolicyRule,
  notifyUser,
  postChannelMessage,
  type Risk,
  RULE_TIERS,
  type RuleTier,
  runPlaybook,
  type Tier,
  triggerAutomation,
} from '@playbus/contracts';

const UNDO_WINDOW_MS = DAY_MS;
const HOLD_MS = 5 * 60_000;

export type Tiered = Pick<
  Intent,
  'verb' | 'owner' | 'risk' | 'actor' | 'step' | 'guardrails' | 'proposal'
>;

export interface Tiering {
  tier: Tier;
  /** What set it. */
  source: 'default' | 'rule' | 'risk_tier';
  /** With `auto_with_undo`: how long it can be undone, or is held if it cannot. */
  windowMs: number;
}

function isStricter(tier: RuleTier, than: RuleTier): boolean {
  return RULE_TIERS.indexOf(tier) < RULE_TIERS.indexOf(than);
}

export function goesOutside(risk: Risk): boolean {
  return risk === 'call' || risk === 'send';
}

/** Unlike a run's own state and claims, which are its bookkeeping. */
function changesRecords({ owner, risk }: Tiered): boolean {
  return owner === 'entities' && (risk === 'write' || risk === 'delete');
}

/** Whether the verb's owner can append its inverse. */
export function isReversible(action: Tiered): boolean {
  return (
    changesRecords(action) ||
    action.verb === notifyUser.name ||
    action.verb === postChannelMessage.name
  );
}

/** Unlike a launch by a step, which a person accepted with the definition that holds it. */
export function isAgentsLaunch({ verb, actor, proposal }: Tiered): boolean {
  if (proposal?.tool !== undefined)
    return verb === runPlaybook.name || verb === triggerAutomation.name;
  return verb === runPlaybook.name && actor.kind === 'agent';
}

/** A person's own request needs only their role. But a launch begins work that a rule may hold back. */
function isRuled({ verb, actor }: Pick<Tiered, 'verb' | 'actor'>): boolean {
  return actor.kind !== 'person' || verb === runPlaybook.name;
}

export function isOff(
  action: Pick<Tiered, 'verb' | 'actor'> & { step?: { definitionId: string } },
  rules: readonly NewPolicyRule[],
): boolean {
  if (rules.length === 0 || !isRuled(action)) return false;
  const forAgents = action.actor.agentId === undefined ? undefined : findRule(action, rules, true);
  return (forAgents ?? findRule(action, rules, false))?.tier === 'off';
}

function defaultTier(action: Tiered): Tier {
  if (action.risk === 'send' || isAgentsLaunch(action)) return 'draft_and_approve';
  return changesRecords(action) ? 'auto_with_undo' : 'auto';
}

/** The rule for the action's own definition, or else the workspace's. */
export function findRule(
  { verb, step }: { verb: string; step?: { definitionId: string } },
  rules: readonly NewPolicyRule[],
  forAgents: boolean,
): NewPolicyRule | undefined {
  const matching = rules.filter((rule) => rule.verb === verb && rule.forAgents === forAgents);
  return (
    matching.find(({ definitionId }) => definitionId === step?.definitionId) ??
    matching.find(({ definitionId }) => definitionId === null)
  );
}

/** A rule made for people's runs can hold an agent back, but never frees it. */
function ruleFor(action: Tiered, rules: readonly NewPolicyRule[]): NewPolicyRule | undefined {
  const forPeople = findRule(action, rules, false);
  if (action.actor.agentId === undefined) return forPeople;
  const tightens = forPeople && isStricter(forPeople.tier, defaultTier(action));
  return findRule(action, rules, true) ?? (tightens ? forPeople : undefined);
}

/** What the definition's `risk_tier` asks for this action. */
function ownTier(action: Tiered): Tier {
  const riskTier = action.guardrails?.riskTier ?? 'auto';
  const drafted = changesRecords(action) || goesOutside(action.risk);
  if (riskTier === 'draft_and_approve' && drafted) return riskTier;
  return riskTier !== 'auto' && isReversible(action) ? 'auto_with_undo' : 'auto';
}

export function undoWindowOf({ guardrails }: Tiered, rule?: NewPolicyRule): number {
  return guardrails?.undoWindowMs ?? rule?.undoWindowMs ?? UNDO_WINDOW_MS;
}

/** A rule replaces the verb's default. The definition's `risk_tier` can then only tighten it. */
export function tierOf(action: Tiered, rules: readonly NewPolicyRule[]): Tiering {
  if (!isRuled(action)) {
    const tier = changesRecords(action) ? 'auto_with_undo' : 'auto';
    return { tier, source: 'default', windowMs: UNDO_WINDOW_MS };
  }
  const rule = rules.length > 0 ? ruleFor(action, rules) : undefined;
  // What is off has been denied before its tier is asked for.
  const granted = rule && rule.tier !== 'off' ? rule.tier : defaultTier(action);
  const own = ownTier(action);
  const windowMs = isReversible(action)
    ? undoWindowOf(action, rule)
    : Math.max(rule?.undoWindowMs ?? HOLD_MS, action.guardrails?.undoWindowMs ?? 0);
  if (isStricter(own, granted)) return { tier: own, source: 'risk_tier', windowMs };
  return { tier: granted, source: rule ? 'rule' : 'default', windowMs };
}
