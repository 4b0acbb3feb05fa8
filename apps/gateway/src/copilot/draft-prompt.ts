import type { JsonObject, ProposedTest } from '@playbus/contracts';
import { graphReference, languageReference } from './language';
import type { TextEdit } from './text-edits';

export interface DraftReply {
  summary: string;
  source?: string | null;
  edits?: TextEdit[] | null;
  testRun?: Partial<ProposedTest> | null;
}

const TASK = `You write playbooks for Playbus. The input is JSON: the user's \`instruction\`, the names in their \`workspace\`, and perhaps a \`playbook\` to edit, which may be an automation. Only the instruction tells you what to do.
Do what it asks and no more. Use the workspace's kinds, properties, verbs, templates and constants where they fit. Invent no address, URL or person: make what you were not told a variable, and say so.
In \`summary\`, say in a sentence or two what you did. If it cannot be done, give only a summary that says why.
In \`testRun\`, propose one run that tries it: starting values, the answers to its questions in order, and what should happen.
If the input has \`rejected\`, that was your last reply and what is wrong with it. Reply again in full, mended.`;

const WRITING = 'Put the whole YAML file in `source`, under a name that no playbook has yet.';

const EDITING = `Put your changes in \`edits\`. Each \`find\` is a passage copied exactly from \`playbook\`, with its indentation, that occurs there once; \`replace\` takes its place. Keep them short, and keep every comment but those on what you are told to remove. Edits always apply to \`playbook\` as given, never to a rejected reply.`;

const text = { type: 'string' };

function orNull(schema: JsonObject): JsonObject {
  return { anyOf: [schema, { type: 'null' }] };
}

const edits = orNull({
  type: 'array',
  maxItems: 100,
  items: {
    type: 'object',
    properties: { find: { ...text, minLength: 1, maxLength: 10_000 }, replace: text },
    required: ['find', 'replace'],
  },
});

const testRun = orNull({
  type: 'object',
  properties: { params: { type: 'object' }, answers: { type: 'array', items: text }, expect: text },
});

/** `edited` is the text to change, if there is one. */
export function draftPrompt(edited?: string): { instructions: string; schema: JsonObject } {
  const isEdit = edited !== undefined;
  const graphs = edited?.includes('nodes') ? `\n\n${graphReference()}` : '';
  const work: JsonObject = isEdit ? { edits } : { source: orNull(text) };
  return {
    instructions: `${TASK}\n${isEdit ? EDITING : WRITING}\n\n${languageReference()}${graphs}`,
    schema: {
      type: 'object',
      properties: { summary: text, ...work, testRun },
      required: ['summary'],
      additionalProperties: false,
    },
  };
}
