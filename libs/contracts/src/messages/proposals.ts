import type { Json, JsonObject } from '../json';
import { defineRequest, defineVerb, type InWorkspace } from '../request';
import type { Approval, Intent } from './actions';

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
