// An action is a stream of its own: its verdict, and then whatever became of it.
import type {
  ActionOutcome,
  Intent,
  Json,
  LoggedEvent,
  NewEvent,
  Origin,
  Proposal,
  ProposalStatus,
  Tier,
  Verdict,
} from '@playbus/contracts';

export const JUDGED = 'playbus.action.judged';
export const CHANGED = 'playbus.action.changed';
export const ACTION_STREAM = 'action:';

/** What is fixed when an action becomes a proposal. */
export interface Filing extends Pick<
  Proposal,
  | 'reason'
  | 'ownerId'
  | 'approverIds'
  | 'waits'
  | 'guardrails'
  | 'context'
  | 'needsEdit'
  | 'expiresAt'
  | 'releaseAt'
> {
  /** Whether its definition asked for the approval, rather than the workspace's policy. */
  ownWish: boolean;
}

export interface Judgement extends Pick<Intent, 'verb' | 'owner' | 'risk' | 'args' | 'step'> {
  verdict: Verdict;
  tier?: Tier;
  undoWindowMs?: number;
  personal?: true;
  /** Whose draft or send it is, where that was looked up. */
  ownerId?: string;
  /** The approved gate that showed it. */
  gate?: { id: string; by?: string };
  /** Kept for sends, proposals and what was denied. */
  reasoning?: Intent['reasoning'];
  filing?: Filing;
}

/** All that changes after the verdict. Each change logs the whole of it. */
export interface Progress {
  outcome: ActionOutcome;
  /** Of its proposal. */
  status?: ProposalStatus;
  /** `args` is there only if they were edited, and `by` only if a person decided. */
  decision?: { at: string; by?: string; note?: string; args?: Json; requestKey?: string };
  error?: { code: string; message: string };
  performedAt?: string;
  result?: Json;
  undone?: { by: string; at: string; conflicts: string[]; requestKey?: string };
}

export interface ActionChange {
  /** With the id, the key of the action's row. */
  createdAt: string;
  progress: Progress;
  /** Set if they were edited. */
  recipients?: string[];
}

export interface ActionState extends Origin, Judgement {
  id: string;
  createdAt: string;
  version: number;
  progress: Progress;
}

/** An event before it has its place in the action's stream. */
export type Fact = Omit<NewEvent, 'stream' | 'version'>;

const OUTCOME_OF_CODE = new Map<string, ActionOutcome>([
  ['rate_limited', 'rate_limited'],
  ['missing_role', 'denied'],
  ['unknown_user', 'denied'],
  ['agent_not_allowed', 'denied'],
  ['verb_not_listed', 'denied'],
]);

export function firstProgress({ verdict, gate }: Judgement): Progress {
  switch (verdict.decision) {
    case 'allow':
      return { outcome: gate ? 'approved' : 'auto_executed' };
    case 'deny': {
      const { code, reason: message } = verdict;
      return { outcome: OUTCOME_OF_CODE.get(code) ?? 'blocked', error: { code, message } };
    }
    case 'propose': {
      if (!verdict.duplicate) return { outcome: 'pending', status: 'pending' };
      const message = 'An earlier draft for this record is still pending.';
      return { outcome: 'duplicate', error: { code: 'draft_pending', message } };
    }
  }
}

export function evolve([first, ...later]: LoggedEvent[]): ActionState | undefined {
  if (!first) return undefined;
  const { workspaceId, actor, cause, stream, time: createdAt } = first;
  const judgement = first.detail as Judgement;
  const change = later.findLast(({ type }) => type === CHANGED)?.detail as ActionChange | undefined;
  return {
    ...judgement,
    workspaceId,
    actor,
    cause,
    id: stream.slice(ACTION_STREAM.length),
    createdAt,
    version: later.length + 1,
    progress: change?.progress ?? firstProgress(judgement),
  };
}

export function inStream(id: string, afterVersion: number, facts: Fact[]): NewEvent[] {
  const stream = ACTION_STREAM + id;
  return facts.map((fact, index) => ({ ...fact, stream, version: afterVersion + index + 1 }));
}

/** As approved, which may be as edited. */
export function currentArgs({ args, progress }: ActionState): Json {
  return progress.decision?.args ?? (args as Json);
}

/** Who acted, or started the run by hand, or else owns it. */
export function actingUser({ actor }: Pick<Origin, 'actor'>): string | undefined {
  return actor.startedBy ?? actor.userId;
}

/** What someone who asks under the action's key is told now. */
export function currentVerdict(action: ActionState): Verdict {
  const { id: proposalId, verdict, progress } = action;
  const { outcome, status, decision, error } = progress;
  if (outcome === 'blocked' && error) {
    return { decision: 'deny', code: error.code, reason: error.message };
  }
  if (status === 'rejected' || status === 'expired' || status === 'withdrawn') {
    const reason = `Its proposal ${status === 'expired' ? status : `was ${status}`}.`;
    return { decision: 'deny', code: `proposal_${status}`, reason };
  }
  const failedBefore = outcome === 'error' || undefined;
  if (!decision) return failedBefore ? { decision: 'allow', failedBefore } : verdict;
  const approval = { proposalId, args: currentArgs(action), by: decision.by, note: decision.note };
  return { decision: 'allow', approval, failedBefore };
}

/** Until when it can be undone, if at all. */
export function undoUntil(action: ActionState): string | undefined {
  const { filing, undoWindowMs, progress, createdAt } = action;
  if (progress.outcome === 'pending') return filing?.releaseAt;
  const doneAt = progress.performedAt ?? (filing ? undefined : createdAt);
  const stands = progress.outcome === 'auto_executed' || progress.outcome === 'approved';
  if (!stands || !doneAt || undoWindowMs === undefined) return undefined;
  return new Date(Date.parse(doneAt) + undoWindowMs).toISOString();
}
