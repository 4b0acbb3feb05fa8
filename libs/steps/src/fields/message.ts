// The parts of a message, and the template that it may come from.
import { isJsonObject, type Json, type JsonObject, type PathSegments } from '@playbus/contracts';
import type { Destination, Scope } from '@playbus/expressions';
import { z } from 'zod';
import { fail, type Failure } from '../decision';
import {
  type Field,
  hasPlaceholder,
  type Message,
  optional,
  orFault,
  PLACEHOLDER,
  type Reader,
  type Render,
  type Report,
} from './field';
import { evaluateValue, object, placeholder, renderText, wrongType } from './values';

/** Without `message`, no template has that name. */
export type Filled = { name: string; message?: Message };

/** The fields of a step that a template's subject and body stand in for. */
interface Slots {
  subject?: string;
  body: string;
  escaping: Destination;
}

export function templateFields(slots: Slots): {
  context: Field<JsonObject | undefined>;
  template: Field<Filled | undefined>;
} {
  return {
    context: optional(object("Values for the template's placeholders.")),
    template: optional(template(slots)),
  };
}

function template({ subject, body, escaping }: Slots): Field<Filled> {
  return {
    schema: z
      .string()
      .regex(/\S/)
      .refine((name) => !PLACEHOLDER.test(name)),
    expects: 'the name of a template, with no placeholder',
    description: 'It reads `context`, and then whatever the step can read.',
    required: true,
    compile(written: Json, reader: Reader): Render<Filled> {
      const name = written as string;
      const { source } = reader;
      const { context = {} } = source;
      const fill = reader.template(
        name,
        {
          subject: subject && source[subject] === undefined ? 'header' : undefined,
          body: source[body] === undefined ? escaping : undefined,
        },
        isJsonObject(context) ? Object.keys(context) : undefined,
      );
      return (scope, earlier) => ({
        name,
        message: fill(scope, (earlier.context ?? {}) as JsonObject),
      });
    },
  };
}

/** Why a step has no text for one of its fields. */
export function lacking(field: string, { name, message }: Filled = { name: '' }): Failure {
  return message
    ? fail('missing_field', `The template "${name}" has no subject, so the step needs "${field}".`)
    : fail('unknown_template', `There is no template "${name}".`);
}

/** A `check` for fields that only a template can stand in for. */
export function needs(...fields: string[]): (source: JsonObject, report: Report) => void {
  return (source, report) => {
    if (source.template !== undefined) return;
    for (const name of fields.filter((one) => source[one] === undefined))
      report('missing_field', [name], `The step needs "${name}", or a "template".`);
  };
}

const BLOCKS = 'a list of Slack blocks';

export const blocks: Field<JsonObject[]> = {
  schema: z.union([z.array(z.record(z.string(), z.unknown())), placeholder]),
  expects: BLOCKS,
  description: 'Values in `mrkdwn` text are escaped.',
  required: true,
  compile(written: Json, reader: Reader): Render<JsonObject[]> {
    const render = blockPart(written, reader, []);
    return (scope) => {
      const list = render(scope);
      if (!Array.isArray(list) || !list.every(isJsonObject)) throw wrongType(reader, BLOCKS, list);
      return list;
    };
  },
};

function blockPart(written: Json, reader: Reader, at: PathSegments): (scope: Scope) => Json {
  if (Array.isArray(written)) {
    const items = written.map((item, index) => blockPart(item, reader, [...at, index]));
    return (scope) => items.map((render) => render(scope));
  }
  if (!isJsonObject(written)) return orFault(evaluateValue(written, reader, at));
  const members = Object.entries(written).map(([key, value]) => {
    const isText = key === 'text' && hasPlaceholder(value);
    const escaping = written.type === 'mrkdwn' ? 'slack' : 'text';
    const render = isText
      ? renderText(value, reader, escaping, [...at, key])
      : blockPart(value, reader, [...at, key]);
    return [key, render] as const;
  });
  return (scope) => Object.fromEntries(members.map(([key, render]) => [key, render(scope)]));
}
