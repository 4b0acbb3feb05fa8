export const ROLES = ['admin', 'developer', 'member'] as const;
export type Role = (typeof ROLES)[number];

export const KEY_KINDS = ['person', 'agent', 'service'] as const;
export type KeyKind = (typeof KEY_KINDS)[number];

export const SCOPES = [
  'hub-protocol.read',
  'hub-protocol.write',
  'events.publish',
  'admin',
] as const;
export type Scope = (typeof SCOPES)[number];

/** Who did something. */
export interface Actor {
  kind: KeyKind | 'run' | 'system';
  /** Whose rights apply: the key's user, or the owner of the run. */
  userId?: string;
  /** The user who started the run by hand; their rights narrow the owner's. */
  startedBy?: string;
  /** The agent key that acted, or that set off the chain of causes which led here. */
  agentId?: string;
  /** Of a personal run and the runs that it starts: the one user who sees them, beside admins. */
  privateTo?: string;
  /** Of past history that was imported. Its events go to no trigger, wait or webhook. */
  imported?: true;
  /** While tracing is on: the W3C `traceparent` of the span in which it acted. */
  trace?: string;
}

/** The run that did something, and its place in a chain of runs. */
export interface Cause {
  runId: string;
  /** Names the event, or the start by hand, that began the chain. */
  rootId: string;
  /** 1 for the first run of a chain. */
  depth: number;
}

/** The chain that a run is to join, and the `traceparent` of what started it. */
export type Chain = Omit<Cause, 'runId'> & Pick<Actor, 'trace'>;

/** In whose name, and in which workspace, a change is made. */
export interface Origin {
  workspaceId: string;
  actor: Actor;
  cause?: Cause;
}
