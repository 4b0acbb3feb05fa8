import type { Method } from './own-api';

export type Arguments = Record<string, unknown>;

/** A route, offered as a tool. Its arguments are the route's path, query and body together. */
export interface RouteTool {
  method: Method;
  /** As OpenAPI spells it, below /api/hub. */
  path: string;
  /** The names of the argument that fills `{id}`, if not `id`. */
  id?: [string, ...string[]];
  /** In place of the route's, where that needs its path to be understood. */
  summary?: string;
  advice?: string;
  /** It changes nothing, although it is a POST. */
  reads?: true;
  /** What each item of a list keeps, unless `detail` is `full`. */
  lean?: { plural: string; fields: string[] };
  defaults?: Arguments;
  /** Synap's arguments that the route spells otherwise, and their translation. */
  fields?: Record<string, object>;
  adapt?(args: Arguments): Arguments;
  /** For a field of the route, the name that the tool has for it. */
  renames?: Record<string, string>;
}

export const INSTRUCTIONS = `Playbus runs automations (a trigger and a flow) and playbooks (steps, or a goal to work on).
Each result is JSON. The status "proposed" or "draft" means that nothing has happened yet: a person must approve the proposal. Tell the user, and do not repeat the call.
Before you write a flow, read get_automation_schema, and try it with validate and check.`;

const PLAYBOOK: RouteTool['id'] = ['playbookId', 'playbookName', 'name'];
const SESSION: RouteTool['id'] = ['sessionId'];
const OUTLINE = ['id', 'name', 'slug', 'description', 'status', 'version', 'startedBy'];
const RUN_TOTALS = ['runCount', 'successCount', 'failureCount', 'lastRunAt'];
const PLAYBOOKS = {
  plural: 'playbooks',
  fields: [
    ...OUTLINE,
    'objective',
    'goalTemplate',
    'params',
    'variables',
    'subjectProfile',
    'score',
  ],
};
const PROPOSED = "With an agent's key this files a proposal.";

export const TOOLS: Record<string, RouteTool> = {
  list_automations: {
    method: 'GET',
    path: '/automations',
    summary: 'List automations, newest first',
    lean: { plural: 'automations', fields: [...OUTLINE, ...RUN_TOTALS] },
  },
  get_automation: {
    method: 'GET',
    path: '/automations/{id}',
    summary: 'Read an automation, by its id, slug or name',
  },
  get_automation_schema: { method: 'GET', path: '/automations/schema' },
  create_automation: {
    method: 'POST',
    path: '/automations/create',
    summary: 'Create an automation, which is active unless `status` says otherwise',
    advice: `${PROPOSED} An agent must give metadata.dataContract, which says what each node gets, stores and does.`,
    defaults: { status: 'active' },
    adapt: ({ resultRouting, ...args }) =>
      resultRouting ? { ...args, metadata: { resultRouting, ...(args.metadata as object) } } : args,
  },
  update_automation: { method: 'PATCH', path: '/automations/{id}', advice: PROPOSED },
  trigger_automation: { method: 'POST', path: '/automations/{id}/trigger' },

  list_playbooks: {
    method: 'GET',
    path: '/playbooks',
    summary: 'List playbooks, newest first',
    lean: PLAYBOOKS,
  },
  match_playbooks: { method: 'POST', path: '/playbooks/match', reads: true, lean: PLAYBOOKS },
  get_playbook: {
    method: 'GET',
    path: '/playbooks/{id}',
    id: PLAYBOOK,
    summary: 'Read a playbook',
  },
  create_playbook: {
    method: 'POST',
    path: '/playbooks',
    summary: 'Create a playbook, from a `goalTemplate` or from `steps`',
    advice: PROPOSED,
    fields: {
      subjectProfileSlug: { type: 'string', description: 'The kind of entity that it runs on.' },
      statusProperty: { type: 'string', description: "What workers read as a record's status." },
    },
    // Synap's `forceCreate` passes a check for similar playbooks, which Playbus does not make.
    adapt({ subjectProfileSlug: profileSlug, statusProperty, forceCreate: _, ...args }) {
      const subjectProfile = { profileSlug, statusProperty, ...(args.subjectProfile as object) };
      return profileSlug || statusProperty ? { ...args, subjectProfile } : args;
    },
  },
  update_playbook: {
    method: 'PATCH',
    path: '/playbooks/{id}',
    id: ['playbookId'],
    advice: PROPOSED,
  },
  run_playbook: {
    method: 'POST',
    path: '/playbooks/{id}/run',
    id: PLAYBOOK,
    advice: 'Follow it with get_run.',
  },
  enable_worker: {
    method: 'POST',
    path: '/playbooks/{id}/workers/enable',
    id: PLAYBOOK,
    advice: `A worker is a playbook's own trigger. ${PROPOSED} For an agent, a playbook with steps must have a metadata.dataContract, which update_playbook can add.`,
  },
  promote_session_to_playbook: {
    method: 'POST',
    path: '/playbooks/promote-from-session',
    advice: PROPOSED,
  },

  list_runs: { method: 'GET', path: '/runs' },
  get_run: { method: 'GET', path: '/runs/{id}', id: ['runId'] },
  list_proposals: { method: 'GET', path: '/proposals' },
  get_proposal: { method: 'GET', path: '/proposals/{id}', id: ['proposalId'] },
  revise_proposal: { method: 'PATCH', path: '/proposals/{id}', id: ['proposalId'] },

  list_agent_work: { method: 'GET', path: '/agent-work' },
  get_agent_work: { method: 'GET', path: '/agent-work/{id}' },
  take_agent_work: { method: 'POST', path: '/agent-work/{id}/take' },
  report_agent_work: { method: 'POST', path: '/agent-work/{id}/report' },

  start_session: {
    method: 'POST',
    path: '/focus-sessions',
    advice: 'match_playbooks finds the playbook.',
  },
  list_sessions: { method: 'GET', path: '/focus-sessions' },
  get_session: { method: 'GET', path: '/focus-sessions/{id}', id: SESSION },
  update_session: { method: 'PATCH', path: '/focus-sessions/{id}', id: SESSION },
  post_evidence: { method: 'POST', path: '/focus-sessions/{id}/evidence', id: SESSION },
  complete_session: { method: 'POST', path: '/focus-sessions/{id}/complete', id: SESSION },

  list_entities: { method: 'GET', path: '/entities' },
  get_entity: { method: 'GET', path: '/entities/{id}' },
  create_entity: { method: 'POST', path: '/entities' },
  update_entity: { method: 'PATCH', path: '/entities/{id}' },
  update_entities: { method: 'POST', path: '/entities/batch-update' },
  delete_entity: { method: 'DELETE', path: '/entities/{id}', advice: PROPOSED },
  get_connections: { method: 'GET', path: '/entities/{id}/connections' },
  create_relation: { method: 'POST', path: '/relations' },

  list_capabilities: {
    method: 'GET',
    path: '/capabilities',
    summary: 'List the installed capabilities, each a named set of verbs',
    advice: 'To search, give list_verbs a `q`.',
  },
  list_verbs: { method: 'GET', path: '/verbs' },
  create_verb: {
    method: 'POST',
    path: '/capabilities/{id}/verbs',
    id: ['toolName'],
    summary: 'Add an HTTP verb to the installed capability `toolName`',
    advice: `${PROPOSED} The verb is off until it is enabled.`,
    fields: { workspaceId: { type: 'string' } },
    renames: { name: 'verbName' },
    adapt: ({ verbName: name, ...args }) => ({ name, ...args }),
  },
  run_capability: {
    method: 'POST',
    path: '/capabilities/execute',
    advice: 'list_verbs gives the `parameters` of each. A verb that writes may become a proposal.',
  },

  validate: { method: 'POST', path: '/validate', reads: true },
  check: { method: 'POST', path: '/check', reads: true },
  dry_run: { method: 'POST', path: '/dry-runs', reads: true },
  simulate: { method: 'POST', path: '/simulations', advice: 'Follow it with get_simulation.' },
  get_simulation: { method: 'GET', path: '/simulations/{id}' },
  apply: { method: 'POST', path: '/apply', advice: PROPOSED },
};
