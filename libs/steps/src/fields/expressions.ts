// Fields that hold an expression or a filter.
import { isJsonObject, type Json, type JsonObject, parseJson } from '@playbus/contracts';
import {
  bind,
  compileCondition,
  compileValue,
  type Expression,
  parseExpression,
  parseFilter,
  type ParseProblem,
  parseTemplate,
  quoteBareText,
} from '@playbus/expressions';
import { z } from 'zod';
import { type Field, hasPlaceholder, orFault, parsed, type Reader, type Render } from './field';

const filledIn = z.string().regex(/\S/);

/** Keeps the text beside the answer, so that the record of the step says what was asked. */
export function condition(description: string): Field<{ text: string; holds: boolean }> {
  return {
    schema: z.union([filledIn, z.boolean()]),
    expects: 'a condition',
    description,
    required: true,
    compile(written: Json, reader: Reader): Render<{ text: string; holds: boolean }> {
      const text = String(written);
      const tree = parsed(parseExpression(reader.isGraph ? quoteBareText(text) : text), reader);
      const test = orFault(compileCondition(reader.adopt(tree)));
      return (scope) => ({ text, holds: test(scope) });
    },
  };
}

/** `steps.find.count` and `{{ steps.find.count }}` mean the same. */
export function parseEither(text: string): Expression | ParseProblem {
  return hasPlaceholder(text) ? parseTemplate(text.trim()) : parseExpression(text);
}

export function expression(description: string, parse = parseEither): Field<Json> {
  return {
    schema: filledIn,
    expects: 'an expression',
    description,
    required: true,
    compile: (written, reader) =>
      orFault(compileValue(reader.adopt(parsed(parse(written as string), reader)))),
  };
}

const STRING_OR_PLACEHOLDER = /"[^"\\]*(?:\\.[^"\\]*)*"|\{\{[^{}"]*\}\}/g;

/** Synap takes a filter object as JSON text too, in which a placeholder may stand unquoted. */
export function filterObjectIn(written: Json | undefined): JsonObject | undefined {
  if (typeof written !== 'string') return isJsonObject(written) ? written : undefined;
  if (!/^\s*\{(?!\{)/.test(written)) return undefined;
  try {
    const quoted = written.replace(STRING_OR_PLACEHOLDER, (token) =>
      token.startsWith('"') ? token : JSON.stringify(token),
    );
    return parseJson(quoted) as JsonObject;
  } catch {
    // The parser of expressions then says where the text goes wrong.
    return undefined;
  }
}

/** Renders to a `ClosedFilter`, in which every placeholder is a bound value. */
export function filter(description: string): Field<Json> {
  return {
    schema: z.union([filledIn, z.record(z.string(), z.unknown())]),
    expects: 'a filter, as text or as keys with values',
    description,
    required: true,
    compile(written: Json, reader: Reader): Render<Json> {
      const source = filterObjectIn(written) ?? (written as string);
      const tree = reader.adoptFilter(parsed(parseFilter(source), reader));
      return orFault((scope) => bind(tree, scope) as unknown as Json);
    },
  };
}
