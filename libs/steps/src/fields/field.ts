import type { Json, JsonObject, PathSegments } from '@playbus/contracts';
import {
  type Destination,
  EvaluationFailure,
  type Evaluator,
  type Expression,
  type ParsedValue,
  ParseProblem,
  type Scope,
} from '@playbus/expressions';
import type { z } from 'zod';
import { InputFault } from '../decision';

export type NameKind = 'playbook' | 'automation' | 'entityKind' | 'secret' | 'template' | 'agent';

/** Reports an error. `at` leads on from the field or, in a kind's `check`, from the step. */
export type Report = (code: string, at: PathSegments, message: string, hint?: string) => void;

/** The compiler of a flow, as one field of one step sees it. */
export interface Reader {
  /** In a graph, the text in a condition needs no quotes. */
  isGraph: boolean;
  /** The field's name, as it was written. */
  name: string;
  /** All the fields of the step. */
  source: JsonObject;
  report: Report;
  /** Checks what a tree reads, and gives the tree to evaluate in its place. */
  adopt(tree: Expression, at?: PathSegments): Expression;
  /** The same for a tree in which a bare name is a field of the records that it tests. */
  adoptFilter(tree: Expression): Expression;
  isConstant(name: string): boolean;
  /** Reads a workspace constant that need not exist. */
  constant(name: string): (scope: Scope) => Json | undefined;
  /**
   * Fills the message template of that name, and gives nothing if there is none. `given` are the
   * keys of the context, if they are known before it is rendered.
   */
  template(name: string, parts: MessageParts, given: string[] | undefined): FillTemplate;
  mentions(kind: NameKind, name: string): void;
  /** The step reaches a host that is only known at run time. */
  choosesHost(): void;
}

/** The parts of a template that a step uses, and where each lands. */
export type MessageParts = { subject?: Destination; body?: Destination };
export type Message = { subject?: string; body?: string };
export type FillTemplate = (scope: Scope, context: JsonObject) => Message | undefined;

/** Throws an `InputFault`. `earlier` has the fields that come before this one. */
export type Render<Value> = (scope: Scope, earlier: JsonObject) => Value;

/** One field of a kind of step: what may be written there, and how that becomes a value. */
export interface Field<Value> {
  schema: z.ZodType;
  /** Completes "… must be". */
  expects: string;
  description: string;
  required: boolean;
  /** The problem's code when a required field is absent, if Synap has one for it. */
  missingCode?: string;
  /** It is part of an HTTP request, so it may hold `{{ secrets.name }}`. */
  takesSecrets?: true;
  /** What it may do with a secure variable beside that: show its mask, or pass it to a child run. */
  secure?: 'masks' | 'passes';
  /** `written` has passed the schema. */
  compile(written: Json, reader: Reader): Render<Value>;
}

export type Fields = Record<string, Field<unknown>>;

export type InputOf<Shape extends Fields> = {
  [Name in keyof Shape]: Shape[Name] extends Field<infer Value> ? Value : never;
};

export function optional<Value>(field: Field<Value>): Field<Value | undefined> {
  return { ...field, required: false };
}

/** Text that is only ever shown to people, so a secure variable may stand in it as its mask. */
export function spoken<Value>(field: Field<Value>): Field<Value> {
  return { ...field, secure: 'masks' };
}

export function missingAs<Value>(missingCode: string, field: Field<Value>): Field<Value> {
  return { ...field, missingCode };
}

/** The field names something in the workspace, which is looked for on save. */
export function naming(kind: NameKind, field: Field<string>): Field<string> {
  return {
    ...field,
    compile(written: Json, reader: Reader): Render<string> {
      if (typeof written === 'string' && !hasPlaceholder(written)) reader.mentions(kind, written);
      return field.compile(written, reader);
    },
  };
}

export const PLACEHOLDER = /\{\{|\$\{/;

export function hasPlaceholder(written: Json | undefined): written is string {
  return typeof written === 'string' && PLACEHOLDER.test(written);
}

/** The tree, after reporting what was wrong with its text. */
export function parsed(
  result: Expression | ParseProblem | ParsedValue,
  reader: Reader,
  base: PathSegments = [],
): Expression {
  if ('kind' in result) return result;
  const problems = result instanceof ParseProblem ? [result] : result.problems;
  for (const { code, at, message, hint } of problems) {
    reader.report(code, [...base, ...at], message, hint);
  }
  return 'tree' in result ? result.tree : { kind: 'literal', value: null };
}

export function orFault<Value>(evaluate: Evaluator<Value>): (scope: Scope) => Value {
  return (scope: Scope): Value => {
    const value = evaluate(scope);
    if (value instanceof EvaluationFailure) throw new InputFault(value.code, value.message);
    return value;
  };
}

/** For the steps whose very job is to find out whether a value is there. */
export function orNull(evaluate: Evaluator<Json>): (scope: Scope) => Json {
  return orFault((scope: Scope) => {
    const value = evaluate(scope);
    return value instanceof EvaluationFailure && value.code === 'missing_value' ? null : value;
  });
}
