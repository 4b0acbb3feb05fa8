import {
  isJsonObject,
  type JsonObject,
  type Proposal,
  type SourceFile,
  storableText,
} from '@playbus/contracts';
import { recipientsOf } from '@playbus/policy';

const MAX_SUMMARY = 300;

function textsOf(args: unknown): Record<string, string | undefined> {
  const entries = Object.entries(isJsonObject(args) ? args : {});
  return Object.fromEntries(
    entries.filter((entry): entry is [string, string] => typeof entry[1] === 'string'),
  );
}

/** What an action changes, as the type of the event that it will make spells it. */
export function targetOf(
  verb: string,
  args: unknown,
): Pick<Proposal, 'targetType' | 'targetId' | 'changeType'> {
  const { id, facetId, reference } = textsOf(args);
  const dot = verb.lastIndexOf('.');
  // Only a capability's verb has no dot.
  if (dot < 0) return { targetType: 'verb', targetId: verb, changeType: 'call' };
  return {
    targetType: verb.slice(0, dot),
    targetId: (id ?? facetId ?? reference)?.slice(0, 200) ?? null,
    changeType: verb.slice(dot + 1),
  };
}

function describe(verb: string, args: unknown): string {
  const {
    message,
    subject,
    title,
    method,
    url,
    profileSlug,
    name: named,
    playbook,
    reference,
  } = textsOf(args);
  const to = recipientsOf(verb, args).join(', ');
  switch (verb) {
    case 'run.continue':
      return message ?? 'Continue the run';
    case 'email.send':
      return `Email ${to}: ${subject}`;
    case 'sms.send':
      return `Text ${to}`;
    case 'slack.send':
      return `Post in ${to}`;
    case 'http.request':
      return `${method} ${url?.split('?')[0]}`;
    case 'notification.create':
      return `Notify: ${title}`;
    case 'definition.apply': {
      const names = (args as { files: SourceFile[] }).files.map(({ name }) => name ?? 'a file');
      return `Apply ${names.join(', ')}`;
    }
    case 'playbook.run':
      return `Run the playbook "${named ?? playbook}"`;
    case 'entity.create':
      return `Create ${profileSlug} "${title}"`;
  }
  const { targetType, targetId, changeType } = targetOf(verb, args);
  const name =
    (reference && named) ?? targetId ?? textsOf((args as JsonObject | null)?.fields).name;
  const words = `${changeType} ${targetType}`.replaceAll('_', ' ');
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}${name ? ` "${name}"` : ''}`;
}

/** One line for a list or a notice. */
export function summarize(verb: string, args: unknown): string {
  const line = describe(verb, args).replace(/\s+/g, ' ');
  return line.length > MAX_SUMMARY ? `${storableText(line.slice(0, MAX_SUMMARY - 1))}…` : line;
}
