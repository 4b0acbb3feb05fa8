// Turns a proposal's arguments into the texts of a form, and what was changed there into edits.
import {
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
  type Proposal,
  stringifyJson,
} from '@playbus/contracts';

type Form = 'line' | 'text' | 'addresses' | 'json';

const FORMS: [verb: RegExp, fields: Record<string, Form>][] = [
  [
    /^email\.send$/,
    { to: 'addresses', cc: 'addresses', bcc: 'addresses', subject: 'line', body: 'text' },
  ],
  [/^slack\.send$/, { channel: 'line', text: 'text' }],
  [/^sms\.send$/, { to: 'line', body: 'text' }],
  [/^http\.request$/, { url: 'line', headers: 'json', body: 'text' }],
  [/^notification\.create$/, { title: 'line', body: 'text' }],
  [/^channel_message\.create$/, { content: 'text' }],
  [/^entity\.(create|update)$/, { title: 'line', description: 'line', properties: 'json' }],
  [/^entity_facet\.(attach|update)$/, { status: 'line', properties: 'json' }],
  [/^relation\.create$/, { metadata: 'json' }],
  [/^(playbook|automation)\.(create|update)$/, { fields: 'json' }],
];

export interface EditField {
  name: string;
  form: Form;
  text: string;
}

export function editFieldsOf({ verb, args }: Proposal['action']): EditField[] {
  const fields = FORMS.find(([pattern]) => pattern.test(verb))?.[1] ?? {};
  return Object.entries(fields).map(([name, form]) => {
    const value = isJsonObject(args) ? args[name] : undefined;
    if (value === undefined || typeof value === 'string')
      return {
        name,
        form: form === 'line' && value?.includes('\n') ? 'text' : form,
        text: value ?? '',
      };
    const isList = form === 'addresses' && Array.isArray(value);
    return { name, form, text: isList ? (value as string[]).join(', ') : stringifyJson(value, 2) };
  });
}

function valueOf(form: Form, text: string): Json {
  if (form === 'text') return text;
  if (text.trim() === '') return null;
  if (form === 'json') return parseJson(text);
  if (form === 'line') return text;
  // A comma between quotes is part of a display name.
  return (text.match(/(?:"[^"]*"|[^,;])+/g) ?? []).map((one) => one.trim()).filter(Boolean);
}

/** Only what was changed, since a new `body` drops an email's HTML. `faults` are by field. */
export function editsOf(
  fields: EditField[],
  typed: Record<string, string>,
): { edits: JsonObject; faults: Record<string, string> } {
  const edits: JsonObject = {};
  const faults: Record<string, string> = {};
  for (const { name, form, text } of fields) {
    const now = typed[name] ?? text;
    try {
      if (now !== text) edits[name] = valueOf(form, now);
    } catch (error) {
      faults[name] = `This is not JSON: ${(error as Error).message}`;
    }
  }
  return { edits, faults };
}
