import type { Json, JsonObject, TranscriptEntry, Verb } from '@playbus/contracts';
import type { Decision, Failure } from './decision';
import type { Fields, InputOf, Report } from './fields/field';
import { sendingSecrets } from './secrets';

/** What a step knows beside its input. It is the same for every attempt. */
export interface Situation {
  readonly startedAt: number;
  /** When the step ahead of this one started, or the run did. */
  readonly since: number;
  readonly trigger: JsonObject;
  readonly automation: JsonObject;
  /** Who started the run, or else its owner. */
  readonly userId: string | undefined;
  /** Names the records that the step is about, if they tell it apart from its other executions. */
  readonly recordKey: string | undefined;
  /** What the step has noted so far. */
  readonly transcript: readonly TranscriptEntry[];
}

/** The outputs of the steps that ran for one item of a loop. */
export type ItemResult = { iteration: number; nodeId: string; output: Json }[];

/** What the interpreter calls. Every method is pure. */
export interface Behaviour<Input = JsonObject, Result = Json> {
  type: string;
  plan(input: Input, situation: Situation): Decision;
  /** The action that `plan` asked for has been performed. */
  finish?(result: Result, input: Input, situation: Situation): Decision;
  /** The action was denied, or has failed for good. No decision means that the step fails. */
  setback?(failure: Failure, situation: Situation): Decision | undefined;
  /** The action has become a proposal. Without this, the step waits for the decision. */
  filed?(proposalId: string, duplicate: boolean): Decision;
  /** What the step waits for has come. No decision means that it was not waiting. */
  signal?(value: Json, input: Input, situation: Situation): Decision | undefined;
  /** The instant that the step waited until has come. */
  expire?(input: Input, situation: Situation): Decision;
  /** The output of a step that has repeated its body. */
  gather?(items: ItemResult[], bodySize: number): Json;
}

/** How a kind is written and validated. `source` is a step's fields, under their main names. */
interface Form {
  summary: string;
  /** It is an `outputType` of Synap's `output` node. */
  isOutput?: true;
  /** The key that writes it in a sequence, for a kind that is no `tool:` there. */
  keyword?: string;
  /** The one shape that has it, unless both do. */
  only?: 'graph' | 'sequence';
  /** It steers the run, so it cannot run once per record. */
  steers?: true;
  /** A gate: its input gets the action of the step that follows it, as `next`. */
  showsNext?: true;
  /** Other spellings of fields. */
  aliases?: Record<string, string>;
  /** Keys that only an editor shows. */
  labels?: string[];
  /** Keys of the reference formats that Playbus refuses by name. */
  unsupported?: string[];
  /** What each field of the output holds. Absent if it may have any. */
  output?: Record<string, string>;
  /** The fields of the output that the author names. */
  alsoGives?(source: JsonObject): string[];
  /** For a query: the field that names the kind of the records in `output.entities`. */
  finds?: string;
  /** What runs for each item that the step repeats over, which its fields read as `record`. */
  each?: StepKind;
  /** The verb of its action, or how its fields choose one. Data contracts are held to this. */
  performs?: Verb<never, unknown> | ((source: JsonObject) => Verb<never, unknown>);
  /** The workspace's verbs that it names. A launch is blocked while one is unknown or off. */
  usesVerbs?(source: JsonObject): string[];
  /** The fields that it has when they are not written, where that changes what it does. */
  assumes?: JsonObject;
  /** The handles that it chooses between, beside `error`. */
  handles?(source: JsonObject): string[];
  /** The variables that it sets. */
  fills?(source: JsonObject): string[];
  /** For a kind that wraps another, whose fields are written under `payload`: the two as one. */
  wrapping?(source: JsonObject): StepKind | undefined;
  respell?(source: JsonObject): JsonObject;
  /** Rules that span fields. */
  check?(source: JsonObject, report: Report): void;
}

interface Definition<Shape extends Fields, Result> extends Form, Behaviour<InputOf<Shape>, Result> {
  fields: Shape;
  /** What stands in for the result of its action when nothing may really be done. */
  mock?(input: InputOf<Shape>): Result;
}

export interface StepKind extends Form, Behaviour {
  fields: Fields;
  mock?(input: JsonObject): Json;
}

/** Forgets the types, which hold because a step is only ever given what its own fields render. */
export function defineStep<Shape extends Fields, Result = Json>(
  definition: Definition<Shape, Result>,
): StepKind {
  const kind = definition as unknown as StepKind;
  const sends = Object.values(kind.fields).some(({ takesSecrets }) => takesSecrets);
  return sends ? sendingSecrets(kind) : kind;
}

/** The verb that a step of this kind performs, given its fields as written. */
export function verbOf(
  { performs }: StepKind,
  source: JsonObject,
): Verb<never, unknown> | undefined {
  return typeof performs === 'function' ? performs(source) : performs;
}
