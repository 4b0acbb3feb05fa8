import type { Origin } from './actor';

export const SERVICE_NAMES = [
  'gateway',
  'definitions',
  'entities',
  'triggering',
  'execution',
  'governance',
  'notifications',
] as const;
export type ServiceName = (typeof SERVICE_NAMES)[number];

/** A question or command that one service answers over NATS, with `Output` or a `Refusal`. */
export interface RequestType<Input, Output> {
  readonly owner: ServiceName;
  readonly name: string;
  /** Never set: it only carries the types. */
  readonly signature?: (input: Input) => Output;
}

export function defineRequest<Input, Output>(
  owner: ServiceName,
  name: string,
): RequestType<Input, Output> {
  return { owner, name };
}

/** What a verb can do to the world. Governance decides by this. */
export type Risk =
  | 'read'
  /** Tells someone inside the workspace. */
  | 'notify'
  /** Creates or changes a record. */
  | 'write'
  | 'delete'
  /** Starts, retries or cancels a run. */
  | 'process'
  /** Calls an outside host that the definition spells out. */
  | 'call'
  /** Reaches an outside party that is chosen at run time. */
  | 'send'
  /** Does nothing itself: it asks a person whether a run may go on. */
  | 'gate'
  /** Changes a definition or a setting. */
  | 'configure'
  /** Touches workspaces, users or keys. */
  | 'access';

/** One use of a verb. Performing it twice under the same key has the effect of once. */
export interface Action<Args> extends Origin {
  /** A UUID. It can serve as the id of what the action creates. */
  key: string;
  args: Args;
  /** Set if a person has approved it. */
  proposalId?: string;
  /** For the action of a run, which `cause` names. */
  step?: {
    /** What a signal to this step is addressed to. */
    key: string;
    /** The run's automation or playbook. */
    definitionId: string;
    /** If its scope is personal: whom it runs for. */
    runsFor?: string;
    /** How often a person has retried the run. */
    retries: number;
    /** The event that started the run. */
    eventId?: string;
  };
}

/** The action of a verb that only steps use. */
type StepAction<Args> = Action<Args> & Required<Pick<Action<Args>, 'cause' | 'step'>>;

/** Something that can be done, once governance has allowed it. Its owner has the one handler. */
export interface Verb<Args, Result> extends RequestType<Action<Args>, Result> {
  readonly risk: Risk;
}

export function defineVerb<Args, Result>(
  owner: ServiceName,
  name: string,
  risk: Risk,
): Verb<Args, Result> {
  return { owner, name, risk };
}

export function asStepAction<Args>(action: Action<Args>): StepAction<Args> {
  if (!action.cause || !action.step) throw new Error('Only a step can use this verb.');
  return action as StepAction<Args>;
}

export interface InWorkspace {
  workspaceId: string;
}

export interface ById extends InWorkspace {
  id: string;
}

export interface PageRequest extends InWorkspace {
  limit: number;
  cursor?: string;
  /** The count for `total` may stop here. */
  countUpTo?: number;
}

export interface Page<Item> {
  items: Item[];
  total: number;
  nextCursor: string | null;
  /** Of a search that took only a stretch of a long list: `total` is from the cursor back to here. */
  searchedBackTo?: string;
}
