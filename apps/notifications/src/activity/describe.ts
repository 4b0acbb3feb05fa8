import type { JsonObject, LoggedEvent } from '@playbus/contracts';

type Words = (data: JsonObject, who: string) => string;

/** Users' text, short and on one line. */
function plain(value: unknown): string {
  const text = String(value ?? '');
  return text.slice(0, 200).replace(/\s+/g, ' ').trim() + (text.length > 200 ? '…' : '');
}

function entity({ profileSlug, title }: JsonObject): string {
  return `the ${plain(profileSlug)} "${plain(title)}"`;
}

function relation({ relationType, sourceEntityId, targetEntityId }: JsonObject): string {
  return `the relation "${plain(relationType)}" from ${plain(sourceEntityId)} to ${plain(targetEntityId)}`;
}

function role({ profileSlug, entityId }: JsonObject): string {
  return `the role "${plain(profileSlug)}" of ${plain(entityId)}`;
}

const DEFINITION_CHANGES = {
  create: 'created',
  update: 'changed',
  activate: 'activated',
  pause: 'paused',
  archive: 'archived',
};

const DEFINITIONS = ['automation', 'playbook'].flatMap((kind) =>
  Object.entries(DEFINITION_CHANGES).map(([action, done]): [string, Words] => [
    `${kind}.${action}.completed`,
    ({ name }, who): string => `${who} ${done} the ${kind} "${plain(name)}".`,
  ]),
);

/** Changes to what everyone in the workspace can read. */
const SHARED: Record<string, Words> = {
  ...Object.fromEntries(DEFINITIONS),
  'entity.create.completed': (data, who) => `${who} created ${entity(data)}.`,
  'entity.update.completed': (data, who) =>
    `${who} changed ${plain([data.changedKeys].flat().join(', '))} of ${entity(data)}.`,
  'entity.delete.completed': (data, who) => `${who} deleted ${entity(data)}.`,
  'relation.create.completed': (data, who) => `${who} added ${relation(data)}.`,
  'relation.delete.completed': (data, who) => `${who} removed ${relation(data)}.`,
  'entity_facet.attach.completed': (data, who) => `${who} added ${role(data)}.`,
  'entity_facet.update.completed': (data, who) => `${who} changed ${role(data)}.`,
  'entity_facet.detach.completed': (data, who) => `${who} removed ${role(data)}.`,
};

const ENDINGS: Record<string, string> = {
  completed: 'completed',
  failed: 'failed',
  blocked_by_policy: 'was blocked by policy',
};

function proposal(verb: unknown): string {
  return verb === 'run.continue' ? "a run's gate" : `a proposal of ${plain(verb)}`;
}

/** Work in one user's name. */
const OWN: Record<string, Words> = {
  'run.finish.completed': ({ name, status, error }) =>
    `A run of "${plain(name)}" ${ENDINGS[String(status)] ?? `was ${plain(status)}`}${error ? `: ${plain(error)}` : '.'}`,
  'email.send.completed': (_, who) => `${who} sent an email.`,
  'slack.send.completed': (_, who) => `${who} sent a Slack message.`,
  'sms.send.completed': (_, who) => `${who} sent an SMS.`,
  'proposal.created.completed': ({ verb }, who) =>
    verb === 'run.continue'
      ? `${who} stopped at a gate.`
      : `${who} asked for approval of ${plain(verb)}.`,
  'proposal.approved.completed': ({ verb }, who) => `${who} approved ${proposal(verb)}.`,
  'proposal.rejected.completed': ({ verb }, who) => `${who} rejected ${proposal(verb)}.`,
};

export const SHARED_TYPES = Object.keys(SHARED);
export const OWN_TYPES = Object.keys(OWN);

type Described = Pick<LoggedEvent, 'type' | 'actor' | 'data'>;

/** `handle` is that of the actor's user. */
export function describeEvent({ type, actor, data = {} }: Described, handle = 'someone'): string {
  const who = {
    person: handle,
    agent: `An agent of ${handle}`,
    service: `A service of ${handle}`,
    run: `A run of ${handle}'s`,
    system: 'Playbus',
  }[actor.kind];
  return (SHARED[type] ?? OWN[type])?.(data, who) ?? type;
}
