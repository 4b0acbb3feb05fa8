import {
  isJsonObject,
  type JsonObject,
  notifyUser as createNotification,
  textOf,
} from '@playbus/contracts';
import { z } from 'zod';
import { type Decision, done, perform } from '../decision';
import { defineStep, type Situation, type StepKind } from '../define-step';
import { type Field, type Message, optional } from '../fields/field';
import { type Filled, needs, templateFields } from '../fields/message';
import { duration, millisecondsOf } from '../fields/time';
import { user, users } from '../fields/user';
import { identifier, object, text } from '../fields/values';
import { callExternal } from './call-external.step';
import { notifyUser } from './notify-user.step';
import { sendEmail } from './send-email.step';
import { sendSlack } from './send-slack.step';
import { sendSms } from './send-sms.step';

/** What a draft is when it stays inside: a notification, for its owner unless it names a user. */
const note: StepKind = {
  ...notifyUser,
  fields: {
    ...notifyUser.fields,
    ...templateFields({ subject: 'title', body: 'body', escaping: 'text' }),
  },
  aliases: { ...notifyUser.aliases, subject: 'title', template_id: 'template' },
  check(source, report) {
    if (source.title === undefined) needs('body')(source, report);
  },
  plan({ user_id, owner, title, body, link, template }, { userId }): Decision {
    const { name, message } = (template ?? {}) as Partial<Filled>;
    return perform(createNotification, {
      user: (user_id ?? owner ?? userId) as string | undefined,
      title: (title as string | undefined) || message?.subject?.trim() || titleOf(name),
      body: (body as string | undefined) ?? message?.body ?? '',
      link: link as string | undefined,
    });
  },
};

const UNDERLYING = [sendEmail, sendSlack, sendSms, note, callExternal];
const TYPES = UNDERLYING.map(({ type }) => type);

const underlying: Field<undefined> = {
  schema: z.enum(TYPES),
  expects: `one of ${TYPES.join(', ')}`,
  description: 'Default: `send_email` if there is a recipient, else `notify_user` for the owner.',
  required: false,
  compile: () => () => undefined,
};

const own = {
  underlying,
  owner: optional(
    user("Who decides. Default: whoever started the run, then the playbook's owner."),
  ),
  approvers: optional(users('Who else may decide.')),
  expires: optional(duration('How long it stays open. Default: until it is decided.')),
  reasoning: optional(text('Why, for the approver.')),
};

export const draftForApproval: StepKind = defineStep({
  type: 'draft_for_approval',
  summary: 'File a message for a person to approve, and go on. It is sent when they do.',
  fields: {
    ...own,
    recipient: optional(identifier('The address, number, channel or user that it goes to.')),
    ...templateFields({ body: 'body', escaping: 'text' }),
    payload: optional(
      object('The fields of the underlying step. They may also stand beside these.'),
    ),
  },
  output: {
    status: '`drafted`, or `duplicate` if an earlier draft for the same record is still pending.',
    proposalId: 'The draft.',
  },
  wrapping(source) {
    const given = { ...(isJsonObject(source.payload) && source.payload), ...source };
    const type = source.underlying || (given.recipient || given.to ? sendEmail : note).type;
    const kind = UNDERLYING.find((one) => one.type === type);
    return kind && draftOf(kind);
  },
  performs: sendEmail.performs,
  plan() {
    throw new Error('A draft runs as the kind that wraps its underlying step.');
  },
  mock: () => null,
});

function draftOf(kind: StepKind): StepKind {
  const { type, summary, output, mock } = draftForApproval;
  const { fields, aliases, unsupported, respell, check, performs, assumes } = kind;
  return {
    ...{ type, summary, output, mock, aliases, unsupported, respell, check, performs, assumes },
    fields: { ...own, ...fields },
    plan: (input, situation) => planDraft(kind, input, situation),
    filed: (proposalId, duplicate) =>
      done({ status: duplicate ? 'duplicate' : 'drafted', proposalId }),
  };
}

function planDraft(kind: StepKind, input: JsonObject, situation: Situation): Decision {
  const { owner, approvers, expires, reasoning, context, template } = input as {
    owner?: string;
    approvers?: string[];
    expires?: string;
    reasoning?: string;
    context?: JsonObject;
    template?: Filled;
  };
  const unknown = template && !template.message ? template.name : undefined;
  const standIn = unknown && {
    template: { name: unknown, message: outline(unknown, context, kind) },
  };
  const decision = kind.plan({ ...input, ...standIn }, situation);
  if (decision.type !== 'perform') return decision;
  const isUnwritten = unknown && kind !== note && (input.body ?? input.text) === undefined;
  const proposal = {
    always: true,
    waits: false,
    owner,
    approvers,
    expiresInMs: expires === undefined ? undefined : millisecondsOf(expires),
    record: situation.recordKey,
    needsEdit: isUnwritten
      ? `There is no template "${unknown}", so the message is yet to be written.`
      : undefined,
    context: unknown === undefined ? undefined : context,
  };
  return { ...decision, proposal, reason: reasoning };
}

/** Stands in for a template that does not exist. What goes outside must not carry the context. */
function outline(name: string, context: JsonObject = {}, kind: StepKind): Message {
  const lines = Object.entries(context).map(([key, value]) => `${key}: ${textOf(value)}`);
  return { subject: titleOf(name), body: kind === note ? lines.join('\n') : '' };
}

function titleOf(template = 'notification'): string {
  const words = template.replace(/[\s_-]+/g, ' ').trim();
  return words.replace(/^./u, (first) => first.toUpperCase());
}
