import type { PathSegments, Problem } from '@playbus/contracts';
import { error } from './problems';

/**
 * What the formats that Playbus reads can say, and Playbus cannot do yet. The schemas leave these
 * out; this list turns their "unknown" into "unsupported". `*` is any index or name. With `values`,
 * the key exists and only those values are meant. Kinds of step are the compilers' to refuse.
 */
const UNSUPPORTED: { paths: string; values?: unknown[]; feature: string }[] = [
  {
    paths:
      'triggerConfig.(audience|entityId|projectId|channelId|messageRole|shape|provider|syncStatus|' +
      'relationType|changeType|proposalEventType|profileSlug|proactiveType|feed[A-Z][A-Za-z]+|' +
      'toStage|facet[A-Z][A-Za-z]+|include(Sync|Merge)Origin|connectionId)',
    feature: 'conditions outside triggerConfig.filters',
  },
  {
    paths: '(trigger|triggers.*).(maxRunsPerDay|concurrency|debounce|throttle)',
    feature: 'flow control on runs that are started by hand',
  },
  { paths: 'scope|guardrails.scope', values: ['project'], feature: 'this scope' },
  { paths: 'stages.*.gate.kind', values: ['awaits'], feature: 'gates that await a proposal' },
  { paths: 'stages.*.gate.proposalType', feature: 'gates that await a proposal' },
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
  return error('unsupported', at, `Playbus does not support ${rule.feature} yet ("${written}").`);
}
