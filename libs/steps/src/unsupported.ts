const NOT_YET = new Set([
  'agent',
  'approve',
  'ask',
  'ask_human',
  'call_external',
  'capability',
  'complete_outcome',
  'draft_for_approval',
  'post_evidence',
  'proposals_query',
  'reevaluate_criterion',
  'require_approval',
  'send_email',
  'send_slack',
  'send_sms',
  'session_update',
  'skill',
  'worker_type',
]);

const OUT_OF_SCOPE = new Set(['command', 'messages_query', 'record_observation']);

/** Why Playbus refuses a step that the formats it reads do have. */
export function whyUnsupported(name: string): string | undefined {
  if (NOT_YET.has(name)) return `Playbus does not support "${name}" steps yet.`;
  return OUT_OF_SCOPE.has(name) ? `Playbus does not support "${name}" steps.` : undefined;
}
