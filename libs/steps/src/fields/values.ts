// Fields that hold data, with placeholders in it.
import { isJsonObject, type Json, type JsonObject, type PathSegments } from '@playbus/contracts';
import {
  compileText,
  compileValue,
  type Destination,
  type Evaluator,
  parseTemplate,
  parseValueTemplate,
  type Scope,
} from '@playbus/expressions';
import { z } from 'zod';
import { InputFault } from '../decision';
import { type Field, orFault, parsed, PLACEHOLDER, type Reader, type Render } from './field';

export const scalar = z.union([z.string(), z.number(), z.bigint(), z.boolean()]);
export const placeholder = z.string().regex(PLACEHOLDER);

export function renderText(
  written: Json,
  reader: Reader,
  destination: Destination = 'text',
  at: PathSegments = [],
): (scope: Scope) => string {
  const tree = reader.adopt(parsed(parseTemplate(String(written)), reader, at), at);
  return orFault(compileText(tree, destination));
}

export function evaluateValue(
  written: Json,
  reader: Reader,
  at: PathSegments = [],
): Evaluator<Json> {
  return compileValue(reader.adopt(parsed(parseValueTemplate(written), reader, at), at));
}

export function text(description: string, destination: Destination = 'text'): Field<string> {
  return {
    schema: scalar,
    expects: 'text',
    description,
    required: true,
    compile: (written, reader) => renderText(written, reader, destination),
  };
}

/** Synap's editor writes an id that was picked from a list like this. */
const picked = z.object({
  mode: z.literal('bound'),
  value: z.tuple([z.object({ id: z.string() })]),
});

/** Text that names something, and so cannot be blank. */
export function identifier(description: string): Field<string> {
  return {
    schema: z.union([z.string().regex(/\S/), z.number(), z.bigint(), picked]),
    expects: 'a name or an id',
    description,
    required: true,
    compile(written: Json, reader: Reader): Render<string> {
      const id = isJsonObject(written) ? picked.parse(written).value[0].id : written;
      const render = orFault(evaluateValue(id, reader));
      return (scope) => {
        const name = render(scope);
        const isName = typeof name !== 'object' && typeof name !== 'boolean' && `${name}`.trim();
        if (!isName) throw wrongType(reader, 'a name or an id', name);
        return `${name}`;
      };
    },
  };
}

export function value(description: string): Field<Json> {
  return {
    schema: z.unknown(),
    expects: 'any value',
    description,
    required: true,
    compile: (written, reader) => orFault(evaluateValue(written, reader)),
  };
}

export function object(description: string): Field<JsonObject> {
  const expects = 'keys with values';
  return {
    schema: z.union([z.record(z.string(), z.unknown()), placeholder]),
    expects,
    description,
    required: true,
    compile(written: Json, reader: Reader): Render<JsonObject> {
      const render = orFault(evaluateValue(written, reader));
      return (scope) => {
        const rendered = render(scope);
        if (!isJsonObject(rendered)) throw wrongType(reader, expects, rendered);
        return rendered;
      };
    },
  };
}

/** A value that fits a schema: on save if it is written out, else once it is rendered. */
export function typed<Value>(
  schema: z.ZodType<Value>,
  expects: string,
  description: string,
): Field<Value> {
  return {
    schema: z.union([schema, placeholder]),
    expects,
    description,
    required: true,
    compile(written: Json, reader: Reader): Render<Value> {
      const tree = parsed(parseValueTemplate(written), reader);
      if (tree.kind === 'literal') {
        const fixed = schema.safeParse(written).data as Value;
        return () => fixed;
      }
      const render = orFault(compileValue(reader.adopt(tree)));
      return (scope) => {
        const rendered = render(scope);
        const { success, data } = schema.safeParse(rendered);
        if (!success) throw wrongType(reader, expects, rendered);
        return data;
      };
    },
  };
}

/** In any letter case. */
export function choice<const Option extends string>(
  options: readonly Option[],
  description: string,
): Field<Option> {
  const byLowerCase = new Map(options.map((option) => [option.toLowerCase(), option]));
  const schema = z.preprocess(
    (given) =>
      typeof given === 'string' ? (byLowerCase.get(given.toLowerCase()) ?? given) : given,
    z.enum(options),
  );
  return typed(schema as z.ZodType<Option>, `one of ${options.join(', ')}`, description);
}

export function anyOf<const Option extends string>(options: readonly Option[]): Field<Option[]> {
  const schema = z
    .union([z.array(z.string()), z.string()])
    .transform((given) =>
      [given].flat().flatMap((list) => list.split(',').map((one) => one.trim())),
    )
    .pipe(z.array(z.enum(options)));
  return typed(
    schema as z.ZodType<Option[]>,
    `any of ${options.join(', ')}`,
    'A list, or text with commas.',
  );
}

export function count(description: string): Field<number> {
  const digits = z.string().regex(/^[1-9]\d{0,14}$/);
  const schema = z.union([z.int().min(1), digits.transform(Number)]);
  return typed(schema, 'a whole number from 1', description);
}

export function flag(description: string): Field<boolean> {
  return typed(z.boolean(), 'true or false', description);
}

/** A list, or one text with commas. */
export function names(description: string): Field<string[]> {
  const split = z.string().transform((all) => all.split(',').map((name) => name.trim()));
  return typed(z.union([z.array(z.string()), split]), 'a list of names', description);
}

/** Gives the type and never the value, which may be a secret. */
export function wrongType({ name }: Reader, expects: string, found: Json): InputFault {
  return new InputFault('wrong_type', `"${name}" must be ${expects}, but it is ${typeOf(found)}.`);
}

function typeOf(found: Json): string {
  if (found === null) return 'null';
  if (Array.isArray(found)) return 'a list';
  if (typeof found === 'string') return found.trim() ? 'some other text' : 'blank';
  if (typeof found === 'object') return 'an object';
  return typeof found === 'boolean' ? String(found) : 'a number';
}
