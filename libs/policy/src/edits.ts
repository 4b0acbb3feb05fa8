import {
  DEFINITION_KINDS,
  definitionVerb,
  didYouMean,
  invalid,
  invalidField,
  isJsonObject,
  type Json,
  type JsonObject,
  type Problem,
  type Refusal,
  sameJson,
} from '@playbus/contracts';
import { z } from 'zod';

const text = z.string();
const line = text.regex(/^[^\r\n]+$/, 'Expected one line of text');
const object = z.custom<JsonObject>(isJsonObject, 'Expected an object');
const address = line.includes('@', 'Expected an email address');
const oneOrMore = address.transform((one) => [one]);
const addresses = (least: number): z.ZodType =>
  z.union([z.array(address).min(least), oneOrMore], 'Expected an email address or a list of them');
const role = { status: line.optional(), properties: object.optional() };
const savingVerbs = DEFINITION_KINDS.flatMap((kind) => [
  definitionVerb(kind, 'create'),
  definitionVerb(kind, 'update'),
]);

/** By verb, the arguments that an approver may change. What an action is aimed at is not one. */
const EDITABLE = new Map(
  Object.entries<Record<string, z.ZodType>>({
    'email.send': {
      to: addresses(1),
      cc: addresses(0).optional(),
      bcc: addresses(0).optional(),
      replyTo: address.optional(),
      subject: line,
      body: text,
      html: text.optional(),
    },
    'slack.send': { channel: line, text, blocks: z.array(object).optional() },
    'sms.send': { to: line, body: text.min(1) },
    'http.request': {
      url: z.url({ protocol: /^https?$/ }),
      headers: z.record(text, line),
      body: text.optional(),
    },
    'notification.create': { title: line, body: text, link: line.optional() },
    'channel_message.create': { content: text.min(1) },
    'entity.create': { title: line, description: text.optional(), properties: object.optional() },
    'entity.update': {
      title: line.optional(),
      description: text.optional(),
      properties: object.optional(),
      removeProperties: z.array(text).optional(),
    },
    'entity_facet.attach': role,
    'entity_facet.update': role,
    'relation.create': { metadata: object.optional() },
    ...Object.fromEntries(savingVerbs.map(({ name }) => [name, { fields: object }])),
    'definition.apply': {
      files: z.array(z.strictObject({ name: line.optional(), source: text })).min(1),
    },
  }),
);

/** Each edit replaces the argument of its name, and null removes it. The verb keeps its shape. */
export function applyEdits(verb: string, args: Json, edits: JsonObject): JsonObject | Refusal {
  const edited = new Map(Object.entries(isJsonObject(args) ? args : {}));
  const changes = Object.entries(edits).filter(
    ([name, value]) => !sameJson(edited.get(name) ?? null, value),
  );
  const fields = EDITABLE.get(verb);
  if (!fields && changes.length > 0) {
    return invalidField('args', 'not_editable', `${verb} can be approved or rejected, not edited.`);
  }
  const names = Object.keys(fields ?? {});
  const problems: Problem[] = [];
  for (const [name, value] of changes) {
    const path = `args.${name}`;
    const read = names.includes(name) ? fields?.[name]?.safeParse(value ?? undefined) : undefined;
    if (!read) {
      const message = `Of ${verb}, only these can be edited: ${names.join(', ')}.`;
      const hint = didYouMean(name, names);
      problems.push({ severity: 'error', code: 'not_editable', path, message, hint });
    } else if (!read.success) {
      const message = `${read.error.issues[0]?.message}.`;
      problems.push({ severity: 'error', code: 'invalid_field', path, message });
    } else if (read.data === undefined) edited.delete(name);
    else edited.set(name, read.data as Json);
  }
  if (problems.length > 0) return invalid('invalid_edit', problems);
  // A mail reader shows the HTML, so the old one would hide the edit.
  const changed = (name: string): boolean => changes.some(([one]) => one === name);
  if (verb === 'email.send' && changed('body') && !changed('html')) edited.delete('html');
  if (verb === 'slack.send' && changed('text') && !changed('blocks')) edited.delete('blocks');
  return Object.fromEntries(edited);
}
