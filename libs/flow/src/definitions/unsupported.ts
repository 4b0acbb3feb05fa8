import type { PathSegments, Problem } from '@playbus/contracts';
import { error } from './problems';

/**
 * What the formats that Playbus reads can say, and Playbus does not do. The schemas leave these
 * out; this list turns their "unknown" into "unsupported". `*` is any index or name. With `values`,
 * the key exists and only those values are meant. Kinds of step are the compilers' to refuse.
 */
const UNSUPPORTED: { paths: string; values?: unknown[]; feature: string; hint?: string }[] = [
  {
    paths:
      'triggerConfig.(audience|entityId|projectId|channelId|messageRole|shape|provider|syncStatus|' +
      'changeType|proposalEventType|profileSlug|proactiveType|feed[A-Z][A-Za-z]+|' +
      'facet[A-Z][A-Za-z]+|include(Sync|Merge)Origin|connectionId)',
    feature: 'conditions outside triggerConfig.filters',
    hint: 'Put it in filters, under the name that it has in the data of the event.',
  },
  {
    paths: '(trigger|triggers.*).(maxRunsPerDay|concurrency|debounce|throttle)',
    feature: 'flow control on runs that are started by hand',
  },
  { paths: 'scope|guardrails.scope', values: ['project'], feature: 'this scope' },
  {
    paths: 'stages.*.(grants|tier|runner|requires|uses)',
    feature: 'rights and runners for a stage',
  },
  {
    paths:
      'humanOnlyStatuses|stages.*.subjectStatus|' +
      'subjectProfile.(filter|entityId|humanOnlyStatuses)',
    feature: "rules for a playbook's subject",
  },
  {
    paths: 'inputStrategy|channelSpec|requiredIntents|guidance|runner|requires|agentUserId',
    feature: 'settings for agents',
    hint: 'Write it as a guideline, or in an agent that an agent step names.',
  },
];

const RULES = UNSUPPORTED.map(({ paths, ...rule }) => ({
  ...rule,
  pattern: new RegExp(`^(?:${paths.replaceAll('.', '\\.').replaceAll('*', '[^.]+')})$`),
}));

/** The problem for a key that a schema does not have or, given `value`, for a value. */
export function unsupported(at: PathSegments, value?: unknown): Problem | undefined {
  const path = at.join('.');
  const rule = RULES.find(
    ({ pattern, values }) => pattern.test(path) && (values?.includes(value) ?? value === undefined),
  );
  if (!rule) return undefined;
  const written = `${String(at.at(-1))}${rule.values ? `: ${String(value)}` : ''}`;
  return error(
    'unsupported',
    at,
    `Playbus does not support ${rule.feature} ("${written}").`,
    rule.hint,
  );
}
