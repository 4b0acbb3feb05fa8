import type { Cause, Origin } from '../actor';
import type { Json, JsonObject } from '../json';
import {
  type Action,
  defineRequest,
  type InWorkspace,
  type Page,
  type PageRequest,
  type RequestType,
  type Risk,
  type ServiceName,
} from '../request';
import type { AgentPlan } from '../verbs/agents';

/** From the strictest to the loosest. */
export const TIERS = ['draft_and_approve', 'auto_with_undo', 'auto'] as const;
export type Tier = (typeof TIERS)[number];

/** At most `count` in any stretch of `windowMs`. */
export interface Rate {
  count: number;
  windowMs: number;
}

/** What a definition says that its actions may not exceed, whatever its steps are. */
export interface Guardrails {
  riskTier?: Tier;
  ratePerUser?: Rate;
  ratePerRecipient?: Rate;
  /** Domains, addresses, and prefixes of phone numbers. */
  allowedRecipients?: string[];
  /** Kinds of entity. */
  excludeRecipientsIn?: string[];
  undoWindowMs?: number;
  /** A personal run's drafts and actions are its user's alone. */
  scope?: 'app_wide' | 'personal';
  /** The limits and allow-lists of the runs above, whose steps started this one. All must hold. */
  callers?: (Pick<Guardrails, 'ratePerUser' | 'ratePerRecipient' | 'allowedRecipients'> & {
    definitionId: string;
  })[];
}

/** Why an action is wanted. */
export interface Reasoning {
  /** In the author's or the agent's words. */
  summary?: string;
  trigger?: JsonObject;
  /** The entities that the step was about. */
  records?: { id: string; profileSlug: string; title: string }[];
  /** The steps that led here, in order. */
  steps?: { nodeId: string; kind: string; summary?: string }[];
}

/** What a step says about the proposal that its action may become. */
export interface ProposalTerms {
  /** A proposal whatever the tier. */
  always?: boolean;
  /** False for a draft: the run files it and moves on. */
  waits: boolean;
  /** Users, each by id, handle or email. The owner defaults to whoever started the run, then to its owner. */
  owner?: string;
  approvers?: string[];
  expiresInMs?: number;
  /** While a draft of this definition and step is pending for this record, no second one is filed. */
  record?: string;
  /** Why it must be edited before it is approved, such as an unknown template. */
  needsEdit?: string;
  /** Shown beside it, such as the values that a template was to be filled with. */
  context?: JsonObject;
  /** For a call by an agent step: the verb as the agent named it, and as a gate lists it. */
  tool?: string;
  /** With `tool`: the step's plan, which a gate must have shown to grant the call. */
  plan?: AgentPlan;
}

/** An action that someone means to perform. */
export interface Intent extends Origin {
  key: string;
  verb: string;
  /** The service that performs the verb. */
  owner: ServiceName;
  risk: Risk;
  args: unknown;
  /** For an errand whose `args` an approver has edited: those that were proposed. */
  unedited?: unknown;
  /** For an action of a run. `key` is what a signal to the step is addressed to. */
  step?: { definitionId: string; nodeId: string; key?: string; definitionName?: string };
  guardrails?: Guardrails;
  /** Those of its recipients that are in `guardrails.excludeRecipientsIn`, with the kind that lists each. */
  excluded?: { recipient: string; kind: string }[];
  reasoning?: Reasoning;
  proposal?: ProposalTerms;
  /** The approved gate that may have shown this very action. */
  gateId?: string;
}

export interface Approval {
  proposalId: string;
  /** As approved, which may be as edited. */
  args: Json;
  /** The user who approved it. Absent for a held send that was released. */
  by?: string;
  note?: string;
}

export type Verdict =
  /** `failedBefore`: a failure was reported under this key, so report a success too. */
  | { decision: 'allow'; approval?: Approval; failedBefore?: boolean }
  /** `duplicate`: the proposal is an earlier draft for the same record, still pending. */
  | { decision: 'propose'; proposalId: string; duplicate?: boolean }
  | { decision: 'deny'; code: string; reason: string };

/** One verdict per intent, in order. A key is judged and counted once, then gets its current verdict. */
export const authorize = defineRequest<Intent[], Verdict[]>('governance', 'action.authorize');

export interface OutcomeReport extends InWorkspace {
  key: string;
  /** Absent for a success. */
  error?: { code: string; message: string };
  /** What an approved action gave. */
  result?: Json;
}

/**
 * An allowed action counts as done until it is reported otherwise. Report each final failure, a
 * success after one, and the end of every approved action. A repeat changes nothing.
 */
export const reportOutcome = defineRequest<OutcomeReport, null>('governance', 'action.report');

/** The action to take back. The undo has a key of its own, the same for each try. */
export type Undo = Action<{ actionKey: string; verb: string }>;

/**
 * Asks a verb's owner to append the inverse of an action's commit. `conflicts` names the fields
 * that were edited since, and so were left as they are.
 */
export function undoRequest(owner: ServiceName): RequestType<Undo, { conflicts: string[] }> {
  return defineRequest(owner, 'action.undo');
}

/** Who asks, which decides what they may see and do. */
export type Viewer = Pick<Origin, 'workspaceId' | 'actor'>;

export interface UndoWish extends Viewer {
  /** The action's key. */
  id: string;
  /** The same for each repeat of a request. */
  requestKey?: string;
}

/** `undone`: nothing is left to do, as for a held send. Otherwise ask `owner` to undo it. */
export const beginUndo = defineRequest<
  UndoWish,
  { undone: LoggedAction } | { owner: ServiceName; undo: Undo }
>('governance', 'action.begin_undo');

export const finishUndo = defineRequest<UndoWish & { conflicts: string[] }, LoggedAction>(
  'governance',
  'action.finish_undo',
);

export const ACTION_OUTCOMES = [
  'auto_executed',
  'pending',
  'approved',
  'rejected',
  'expired',
  'withdrawn',
  /** A draft for the same record was still pending. */
  'duplicate',
  /** For lack of rights. */
  'denied',
  /** By a guardrail other than a rate limit. */
  'blocked',
  'rate_limited',
  'error',
  'undone',
] as const;
export type ActionOutcome = (typeof ACTION_OUTCOMES)[number];

/** An entry of the action log. */
export interface LoggedAction extends Pick<
  Intent,
  'verb' | 'risk' | 'args' | 'actor' | 'step' | 'reasoning'
> {
  /** The action's key. */
  id: string;
  runId: string | null;
  cause: Cause | null;
  /** What governance first answered. */
  decision: Verdict['decision'];
  tier: Tier | null;
  outcome: ActionOutcome;
  /** Why it did not happen. */
  code: string | null;
  reason: string | null;
  recipients: string[];
  /** Its own proposal, the gate that covered it, or the draft that it duplicates. */
  proposalId: string | null;
  decidedBy: string | null;
  /** Set while it can be undone, or could until then. */
  undoUntil: string | null;
  /** `conflicts`: the fields that were edited since, and so were left as they are. */
  undone: { by: string; at: string; conflicts: string[] } | null;
  createdAt: string;
}

export interface ActionFilter {
  runId?: string;
  outcome?: ActionOutcome;
  verb?: string;
  definitionId?: string;
  /** ISO 8601. */
  since?: string;
  until?: string;
  /** Text in its arguments or its reason, in any letter case. */
  q?: string;
}

export const listActions = defineRequest<PageRequest & Viewer & ActionFilter, Page<LoggedAction>>(
  'governance',
  'action.list',
);

export const readAction = defineRequest<Viewer & { id: string }, LoggedAction>(
  'governance',
  'action.read',
);
