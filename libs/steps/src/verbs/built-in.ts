// The verbs that every workspace has. Each is a kind of step, given values in place of templates.
import {
  deleteEntity,
  deleteRelation,
  type JsonObject,
  type Verb,
  type VerbInfo,
} from '@playbus/contracts';
import { z } from 'zod';
import { done, perform } from '../decision';
import { defineStep, type StepKind } from '../define-step';
import type { Field } from '../fields/field';
import { identifier, placeholder } from '../fields/values';
import { channelMessage } from '../kinds/channel-message.step';
import { createTask } from '../kinds/create-task.step';
import { entityCreate } from '../kinds/entity-create.step';
import { entityRead } from '../kinds/entity-read.step';
import { entityUpdate } from '../kinds/entity-update.step';
import { facetAttach } from '../kinds/facet-attach.step';
import { facetDetach } from '../kinds/facet-detach.step';
import { facetUpdate } from '../kinds/facet-update.step';
import { notifyUser } from '../kinds/notify-user.step';
import { playbookRun } from '../kinds/playbook-run.step';
import { query } from '../kinds/query.step';
import { relatedEntities } from '../kinds/related-entities.step';
import { relationCreate } from '../kinds/relation-create.step';
import { sendEmail } from '../kinds/send-email.step';
import { sendSlack } from '../kinds/send-slack.step';
import { sendSms } from '../kinds/send-sms.step';

function deletion(noun: 'entity' | 'relation', verb: Verb<{ id: string }, unknown>): StepKind {
  // Not `id`, which in a sequence is the step's own.
  const field = `${noun}Id`;
  return defineStep({
    type: `${noun}_delete`,
    summary: `Delete one ${noun}.`,
    fields: { [field]: identifier(`The ${noun}.`) },
    performs: verb,
    plan: (input) => perform(verb, { id: input[field] as string }),
    finish: (_result, input) => done({ status: 'deleted', ...input }),
    mock: (input) => ({ id: input[field] as string }),
  });
}

/** These make sense only inside a flow. */
const LEFT_OUT = [
  ...['template', 'context', 'blocks', 'await', 'awaitTimeout'],
  ...['scope', 'systemData', 'channelType'],
];

/** `texts` are the fields that a step may leave to a template or to its run, and a verb must have. */
function asVerb(kind: StepKind, texts: Record<string, string> = {}, summary?: string): StepKind {
  const kept = Object.entries(kind.fields).filter(([name]) => !LEFT_OUT.includes(name));
  const fields = kept.map(([name, field]) => {
    const description = texts[name];
    return [name, description ? { ...field, description, required: true } : field] as const;
  });
  return { ...kind, summary: summary ?? kind.summary, fields: Object.fromEntries(fields) };
}

export const BUILT_IN_KINDS: ReadonlyMap<string, StepKind> = new Map(
  [
    asVerb(query, { profileSlug: 'The kind of entity, such as "deal".' }),
    asVerb(entityRead, {}, 'Read one entity.'),
    asVerb(relatedEntities),
    asVerb(entityCreate),
    asVerb(entityUpdate),
    deletion('entity', deleteEntity),
    asVerb(createTask),
    asVerb(facetAttach),
    asVerb(facetUpdate),
    asVerb(facetDetach),
    asVerb(relationCreate),
    deletion('relation', deleteRelation),
    asVerb(notifyUser),
    asVerb(channelMessage, { channelId: 'A channel by name.' }, 'Post to a channel.'),
    asVerb(sendEmail, { subject: 'One line.', body: 'Plain text.' }),
    asVerb(sendSlack, { text: 'The message.' }),
    asVerb(sendSms, { body: 'The message.' }),
    asVerb(playbookRun, { playbookName: 'Its name, slug or id.' }, 'Start a run of a playbook.'),
  ].map((kind) => [kind.type, kind]),
);

const DESCRIPTIONS: Record<string, string> = {
  filter: `What they must match, such as "status = 'open' AND amount > 500".`,
  due_date: 'By when, as an ISO date.',
};

/** What may be written in the field, less the placeholder that may stand for it. */
function valueSchema({ schema, expects }: Field<unknown>): z.ZodType {
  if (expects === 'text' || expects === 'a name or an id') return z.string();
  const [first, second] = schema instanceof z.ZodUnion ? schema.options : [];
  return second === placeholder ? (first as z.ZodType) : schema;
}

function describe({ type: name, summary, fields, performs }: StepKind): VerbInfo {
  const shape = Object.entries(fields).map(([key, field]) => {
    const schema = valueSchema(field).describe(DESCRIPTIONS[key] ?? field.description);
    return [key, field.required ? schema : schema.optional()] as const;
  });
  const { $schema: _dialect, ...parameters } = z.toJSONSchema(
    z.strictObject(Object.fromEntries(shape)),
    { io: 'input', unrepresentable: 'any' },
  );
  const { name: action, risk } = performs as Verb<never, unknown>;
  return {
    name,
    description: summary,
    action,
    capability: 'playbus',
    source: 'builtin',
    enabled: true,
    risk,
    parameters: parameters as JsonObject,
  };
}

let described: VerbInfo[] | undefined;

export function builtInVerbs(): VerbInfo[] {
  return (described ??= [...BUILT_IN_KINDS.values()].map(describe));
}

export function isBuiltInVerb(name: string): boolean {
  return BUILT_IN_KINDS.has(name);
}
