import type { Json, JsonObject } from '../json';
import {
  defineRequest,
  defineVerb,
  type InWorkspace,
  type Page,
  type PageRequest,
  type Risk,
} from '../request';
import type { Approval, Guardrails, Intent, Reasoning, Viewer } from './actions';
import type { Difference } from './authoring';
import type { Entity } from './entities';

export const PROPOSAL_STATUSES = [
  'pending',
  'approved',
  'rejected',
  'expired',
  'withdrawn',
  /** Approved, and then blocked or failed. */
  'approval_failed',
  /** Approved, done and undone. */
  'reverted',
] as const;
export type ProposalStatus = (typeof PROPOSAL_STATUSES)[number];

/** An action, or a gate, that waits for a person. Its id is that of its action. */
export interface Proposal extends Pick<Intent, 'workspaceId' | 'actor' | 'step'> {
  id: string;
  status: ProposalStatus;
  summary: string;
  /** Exactly what an approval performs. */
  action: { verb: string; args: Json };
  /** What was proposed, if it was approved with changes. */
  originalArgs?: Json;
  risk: Risk;
  targetType: string;
  targetId: string | null;
  changeType: string;
  /** The first of `recipients`. */
  recipient?: string;
  recipients: string[];
  ownerId: string;
  approverIds: string[];
  runId?: string;
  /** Whether a step waits for the decision. */
  waits: boolean;
  /** Why it needs a person. */
  reason: string;
  reasoning: Reasoning;
  guardrails?: Guardrails;
  context?: JsonObject;
  needsEdit?: string;
  expiresAt?: string;
  /** For a held send: when it goes, unless someone stops it. */
  releaseAt?: string;
  /** Whether whoever asks may approve or reject it now. */
  canDecide: boolean;
  decidedBy?: string;
  decidedAt?: string;
  note?: string;
  /** When the approved action succeeded, and what it gave. */
  performedAt?: string;
  result?: Json;
  error?: { code: string; message: string };
  createdAt: string;
}

/** A proposal as the API shows it. */
export interface ReviewedProposal extends Proposal {
  /** While it is pending: the entity that it would change or delete, and what it would change. */
  entity?: Entity;
  difference?: Difference[];
}

/** In the order asked. One that was refused has `error` and `code` in place of `status`. */
export interface BulkDecisions {
  results: { id: string; status?: ProposalStatus; error?: string; code?: string }[];
}

export interface ProposalFilter {
  status?: ProposalStatus;
  runId?: string;
  definitionId?: string;
  /** Only those that the viewer owns or is named to approve. */
  mine?: boolean;
}

export const listProposals = defineRequest<
  PageRequest & Viewer & ProposalFilter & { offset?: number },
  Page<Proposal>
>('governance', 'proposal.list');

export const readProposal = defineRequest<Viewer & { id: string }, Proposal>(
  'governance',
  'proposal.read',
);

export interface ProposalDecision extends Viewer, Pick<Intent, 'excluded'> {
  id: string;
  status: 'approved' | 'rejected';
  note?: string;
  /** Each replaces the argument of its name, and null removes it. `excluded` is for the result. */
  edits?: JsonObject;
  /** The same for each repeat of a request. */
  requestKey?: string;
}

export const decideProposal = defineRequest<ProposalDecision, Proposal>(
  'governance',
  'proposal.decide',
);

export interface Gate {
  /** The question put to the approver. */
  message: string;
  /** The resolved action of the step that comes next, which then needs no second approval. */
  next?: { verb: string; args: JsonObject };
}

/** Has no handler: its approval is its result. */
export const passGate = defineVerb<Gate, Omit<Approval, 'args'>>(
  'governance',
  'run.continue',
  'gate',
);

/** The detail of the event that ends a proposal's wait, which governance delivers to execution. */
export interface ProposalDecided {
  decided: {
    proposalId: string;
    status: 'approved' | 'rejected' | 'expired' | 'withdrawn';
    /** Who decided and why, for the step's error or output. */
    by?: string;
    note?: string;
    /** The step that waits for it. */
    waiting?: { runId: string; step: string };
    /** An approved action that no step waits for, with its approved arguments. Execution performs it. */
    errand?: Intent;
  };
}

/** The detail of `proposal.created.completed`, which governance delivers to notifications. */
export interface ProposalNotice {
  notice: { proposalId: string; summary: string; approverIds: string[]; runId?: string };
}

/** The detail of a failed run's end, which execution delivers to notifications. */
export interface RunFailureNotice {
  failure: {
    runId: string;
    definitionId: string;
    name: string;
    version: number;
    ownerId: string;
    error: string;
  };
}

/** Withdraws a run's pending proposals: those that its steps wait for, and with `drafts` the rest too. */
export const withdrawProposals = defineRequest<
  InWorkspace & { runId: string; drafts: boolean },
  null
>('governance', 'proposal.withdraw');

/** Withdraws one that is pending. A repeat with the same `note` is no conflict. */
export const withdrawProposal = defineRequest<InWorkspace & { id: string; note: string }, null>(
  'governance',
  'proposal.withdraw_one',
);

export interface ProposalQuery {
  statuses?: string[];
  /** The verb's subject and action: `entity` and `update` for `entity.update`. */
  targetType?: string;
  changeType?: string;
  ids?: string[];
  runId?: string;
  since?: string;
  limit: number;
}

/** For `proposals_query`: newest first, those that the run's rights let it see. */
export const queryProposals = defineVerb<ProposalQuery, { proposals: JsonObject[] }>(
  'governance',
  'proposal.query',
  'read',
);

export interface ActionQuery {
  /** A closed filter of `@playbus/expressions`, over the fields of an `AgentAction`. */
  filter?: Json;
  orderBy?: { field: string; descending: boolean };
  /** Without one, every match, or a refusal at the limit on items. */
  limit?: number;
}

/** For a query of the collection `AgentAction`: the action log as flat records. */
export const queryActions = defineVerb<ActionQuery, { actions: JsonObject[] }>(
  'governance',
  'action.query',
  'read',
);
