// What both shapes compile to, and all that the interpreter knows of a definition.
import type { Json, JsonObject, Limits, MessageTemplate, Risk } from '@playbus/contracts';
import type { Behaviour, NameKind } from '@playbus/steps';
import type { DraftStep } from './compile/draft';
import type { Names, WrittenTree } from './compile/names';
import type { Place } from './interpreter/state';

export interface Flow {
  root: Block;
  /** When it is false, the run ends `skipped` before any step. Throws an `InputFault`. */
  precondition?: (place: Place) => boolean;
  limits: Limits;
  /** Set when the definition spells it out: it then caps actions, not steps. */
  maxSteps?: number;
  /** The most records that one `update_records` may change. */
  maxRecords?: number;
  /** What must be loaded into `RunStart`. */
  needs: { constants: string[]; state: boolean; templates: string[]; user: boolean };
  references: FlowReference[];
  /** Some step puts a question to a person. */
  asks?: boolean;
}

/** Message templates, by name. */
export type Templates = Record<string, MessageTemplate>;

/** A playbook, an automation, a template, a secret, a verb or a kind of entity that a step names in so many words. */
export interface FlowReference {
  kind: NameKind | 'webhookSource' | 'verb';
  name: string;
  path: string;
}

/** The steps of a flow, or of one loop's body. Without its jumps it has no cycle. */
export interface Block {
  /** Each comes after all that lead to it. */
  nodes: FlowNode[];
  byId: Map<string, FlowNode>;
  jumps: Edge[];
}

export interface FlowNode {
  id: string;
  /** The id, as it is spelt in a `StepKey`. */
  key: string;
  behaviour: Behaviour;
  /** Renders the step's input. Throws an `InputFault`. */
  resolve: (place: Place) => JsonObject;
  /** Why there is nothing to do, for a step that reads a record which a query did not find. */
  excuse?: (place: Place) => string | undefined;
  policy: FailurePolicy;
  /** Replaces the risk of the verb. */
  risk?: Risk;
  /** The records that the step reads one by one. */
  records?: (place: Place) => (Json | undefined)[];
  /** The gate just ahead, which shows this step's action. */
  gate?: FlowNode;
  /** The block starts here. */
  entry: boolean;
  incoming: Edge[];
  outgoing: Edge[];
  /** The edges from here that lead back. They are not among `outgoing`. */
  jumps: Edge[];
  /** One bit, which stands for this node in the `ancestors` of its block's nodes. */
  bit: bigint;
  ancestors: bigint;
  body?: Block;
  /** How many of a loop's items may be under way at once. */
  concurrency: number;
  /** Its items pass values in variables, which they share, so none may overtake one that waits. */
  keepsPlaces?: boolean;
  /** A loop that the author did not write, around a step of the same id. */
  implicit: boolean;
  /** For a step without an id of its own: the stem of the id that it got, and what it says. */
  unnamed?: { stem: string; source: Json };
  /** For Check. Absent for a node that the author did not write. */
  written?: Written;
}

/** A step as its author wrote it, with the expressions in it and what their names mean. */
export interface Written {
  step: DraftStep;
  trees: WrittenTree[];
  names: Pick<Names, 'stepAccess' | 'readsVariable'>;
}

export interface Edge {
  source: FlowNode;
  target: FlowNode;
  /** An `order` edge is never taken: it only makes its target wait. */
  when: 'done' | 'error' | 'order';
  handle?: string;
}

export interface FailurePolicy {
  /** Including the first. */
  attempts: number;
  /** The same before each attempt. Without it, the delay grows. */
  delayMs?: number;
  timeoutMs: number;
  continueOnError: boolean;
}

export function leadsTo(earlier: FlowNode, later: FlowNode): boolean {
  return (later.ancestors & earlier.bit) !== 0n;
}
