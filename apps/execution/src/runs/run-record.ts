import type {
  Actor,
  Chain,
  Guardrails,
  Intent,
  LaunchStop,
  NewEvent,
  Origin,
  RunFailureNotice,
  RunSignal,
  RunStatus,
  Target,
  WorkOrder,
} from '@playbus/contracts';
import type { RunInput, RunProgress, RunStart } from '@playbus/flow';
import type { Assignment } from '@playbus/steps';

/** What is fixed when a run starts. Only a retry, or the end of a deferral, replaces it. */
export interface RunHeader {
  target: Target;
  actor: Actor;
  chain: Chain;
  start: RunStart;
  eventId?: string;
  subjectId?: string;
  parent?: Parent;
  /** A person started it by hand, and is there to see what it asks. */
  attended?: true;
  /** It, or a run above it, was launched as a test. */
  test?: boolean;
  session?: SessionHeader;
  /** Set for a run with no flow to run: one that was stopped before it began, or a goal to work. */
  flowless?: Pick<RunProgress, 'status' | 'message' | 'error'>;
  /** Of a playbook that has only a goal: what the model works on, or else what waits for another. */
  goal?: Assignment;
  work?: WorkOrder;
  /** Why a playbook's launch ran nothing. */
  stop?: LaunchStop;
  /** Set while flow control holds the run back. Its start replaces this header. */
  deferred?: true;
  /** The concurrency limit that it counts against. */
  queue?: string;
  /** What stands for it there since its last retry. */
  ticket?: string;
  retries?: number;
  guardrails?: Guardrails;
  /** Set for a run that only performs this approved action. No list shows it, and no trigger sees it. */
  errand?: Intent;
}

export interface Parent {
  runId: string;
  /** Set if that step awaits this run's end. */
  step?: string;
  /** The automations and playbooks above this run, outermost first. */
  callers: string[];
  /** Those of theirs that bind this run too. */
  guardrails?: Guardrails;
  /** The whole workspace can read that run. */
  shared?: true;
}

export interface SessionHeader {
  id: string;
  goal?: string;
  stage?: string;
  /** One of its stages has a gate that a person decides. */
  gated?: boolean;
  /** While it is open, steps that launch the playbook on the same subject get this one. */
  shared?: boolean;
}

/** The detail of a run's events: what the interpreter did in one commit, and where that left it. */
export interface RunDetail {
  /** On a start and on a retry. */
  header?: RunHeader;
  events: unknown[];
  progress: RunProgress;
  /** On the end of a run that a step awaits. */
  signal?: RunSignal;
  failure?: RunFailureNotice['failure'];
}

export const RUN_STARTED = 'run.start.completed';
export const RUN_ADVANCED = 'playbus.run.advanced';
/** Something that an agent caused has moved the run on. The event's actor names the agent. */
export const RUN_SWAYED = 'playbus.run.swayed';
export const RUN_RETRIED = 'run.retry.completed';

const CUT_SHORT: RunStatus[] = ['cancelled', 'rejected', 'blocked_by_policy'];

/** Whether a run that has ended may have left steps that were still waiting. */
export function hasLooseEnds({ status, leftUndecided }: RunProgress): boolean {
  return leftUndecided ?? CUT_SHORT.includes(status);
}

/** A run that ends like this has not done the work that it claimed. */
export const RELEASING: (RunStatus | undefined)[] = ['failed', 'cancelled', 'blocked_by_policy'];

/** As `visibleTo`, it shows nobody's personal runs. */
export const NOBODY = '00000000-0000-0000-0000-000000000000';

export const PARENT_CANCELLED: RunInput = {
  type: 'cancel',
  message: 'The run that started it was cancelled.',
};

const STREAM_PREFIX = 'run:';

export function runStream(runId: string): string {
  return STREAM_PREFIX + runId;
}

export function runIdOf({ stream }: Pick<NewEvent, 'stream'>): string {
  return stream.slice(STREAM_PREFIX.length);
}

export interface RunRef {
  workspaceId: string;
  id: string;
}

/** In whose name a run's events are logged and its actions performed. */
export function runOrigin({ workspaceId, id }: RunRef, { actor, chain }: RunHeader): Origin {
  return { workspaceId, actor, cause: { runId: id, rootId: chain.rootId, depth: chain.depth } };
}

export function withAgent(header: RunHeader, agentId: string): RunHeader {
  return { ...header, actor: { ...header.actor, agentId } };
}

/** The user of a run whose own definition is personal. */
export function runsFor({ guardrails, actor }: RunHeader): string | undefined {
  return guardrails?.scope === 'personal' ? actor.userId : undefined;
}

/** The one user who may see a personal run, beside admins. */
export function privateTo({ actor }: RunHeader): string | undefined {
  return actor.privateTo;
}
