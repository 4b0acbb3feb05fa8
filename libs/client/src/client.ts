import type {
  ActionFilter,
  ApiKey,
  Applied,
  ApprovalRecord,
  BulkDecisions,
  Button,
  ButtonFilter,
  DeadLetter,
  Definition,
  EventView,
  Evidence,
  InboundDelivery,
  IssuedPublisher,
  JsonObject,
  LaunchAnswer,
  LoggedAction,
  ManualStep,
  Me,
  NewKey,
  NewUser,
  Page,
  PlaybookLaunch,
  PolicyRule,
  Proposal,
  Publisher,
  RetriedRuns,
  ReviewedProposal,
  Run,
  RunFilter,
  RunStatus,
  RunSummary,
  Secret,
  Session,
  SessionFilter,
  SessionSummary,
  SourceFile,
  TriggerDecision,
  User,
  UserChange,
  Worker,
  WebhookScheme,
  WebhookSourceView,
  Workspace,
  WaitingQuestion,
} from '@playbus/contracts';
import { followEvents, type Following } from './follow-events';
import type { Paging } from './paging';
import { CapabilitiesRoutes } from './routes/capabilities';
import { type DocumentPlural, DocumentRoutes } from './routes/documents';
import { EntitiesRoutes } from './routes/entities';
import { WebhooksRoutes } from './routes/webhooks';
import { NotificationsRoutes } from './routes/notifications';
import { WorkRoutes } from './routes/work';
import { CopilotRoutes } from './routes/copilot';
import { TrialsRoutes } from './routes/trials';
import { SimulationsRoutes } from './routes/simulations';
import { ImportsRoutes } from './routes/imports';
import { ReplaysRoutes } from './routes/replays';
import { RebuildRoutes } from './routes/rebuild';
import { SignInRoutes } from './routes/sign-in';
import type {
  ChangedSession,
  DefinitionRoutes,
  EventFilter,
  Language,
  NewEvent,
  ProposalFilter,
  RuleWish,
} from './shapes';
import { route, Transport } from './transport';

/** The routes of the API, typed. `request` and `page` reach any other. */
export class PlaybusClient extends Transport {
  readonly automations = {
    ...this.definitions('automations'),
    trigger: (
      reference: string,
      payload?: JsonObject,
    ): Promise<{ status: 'triggered'; runId: string }> =>
      this.post(route`/automations/${reference}/trigger`, { payload }),
    create: (fields: JsonObject): Promise<Definition> => this.post('/automations/create', fields),
    archive: (reference: string): Promise<Definition> =>
      this.post(route`/automations/${reference}/archive`),
    schema: (): Promise<Language> => this.request('GET', '/automations/schema'),
  };

  readonly playbooks = {
    ...this.definitions('playbooks'),
    run: (
      reference: string,
      launch?: Pick<PlaybookLaunch, 'params' | 'subjectId' | 'selectedIds' | 'force'>,
    ): Promise<LaunchAnswer> => this.post(route`/playbooks/${reference}/run`, launch),
    match: (wish: {
      intentText?: string;
      profileSlug?: string;
      entityId?: string;
    }): Promise<{ playbooks: (Definition & { score: number })[] }> =>
      this.post('/playbooks/match', wish),
    enableWorker: (reference: string, key: string, mode?: Worker['mode']): Promise<Definition> =>
      this.post(route`/playbooks/${reference}/workers/enable`, { key, mode }),
    disableWorker: (reference: string, key: string): Promise<Definition> =>
      this.post(route`/playbooks/${reference}/workers/disable`, { key }),
  };

  readonly buttons = { list: this.lister<Button, ButtonFilter>('buttons') };

  readonly runs = {
    list: this.lister<RunSummary, Omit<RunFilter, 'statuses'> & { status?: RunStatus }>('runs'),
    get: (id: string): Promise<Run> => this.request('GET', route`/runs/${id}`),
    answer: (id: string, text: string, questionId?: string): Promise<Run> =>
      this.post(route`/runs/${id}/answer`, { text, questionId }),
    /** Answers the question of a `document` variable. */
    upload: (id: string, file: File, questionId?: string): Promise<Run> =>
      this.upload(route`/runs/${id}/answer`, { fileName: file.name, questionId }, file),
    cancel: (id: string): Promise<Run> => this.post(route`/runs/${id}/cancel`),
    retry: (id: string): Promise<Run> => this.post(route`/runs/${id}/retry`),
    retryFailed: (
      filter: Pick<RunFilter, 'automationId' | 'playbookId' | 'since'>,
    ): Promise<RetriedRuns> => this.post('/runs/retry', filter),
  };

  readonly sessions = {
    list: this.lister<SessionSummary, SessionFilter>('sessions', '/focus-sessions'),
    get: (id: string): Promise<Session> => this.request('GET', route`/focus-sessions/${id}`),
    start: (
      playbookId: string,
      launch?: { params?: JsonObject; subjectEntityId?: string },
    ): Promise<LaunchAnswer> => this.post('/focus-sessions', { playbookId, ...launch }),
    move: (id: string, currentStage: string): ChangedSession =>
      this.request('PATCH', route`/focus-sessions/${id}`, { body: { currentStage } }),
    postEvidence: (id: string, evidence: Evidence): ChangedSession =>
      this.post(route`/focus-sessions/${id}/evidence`, { evidence }),
    grade: (id: string, grade: { key: string; passed: boolean; reason?: string }): ChangedSession =>
      this.post(route`/focus-sessions/${id}/grade`, grade),
    evaluate: (id: string, criterionKeys?: string[]): ChangedSession =>
      this.post(route`/focus-sessions/${id}/evaluate`, { criterionKeys }),
    complete: (id: string, closing?: { summary?: string; reason?: string }): ChangedSession =>
      this.post(route`/focus-sessions/${id}/complete`, closing),
    promote: (
      sessionId: string,
      about?: { name?: string; description?: string },
    ): Promise<Definition> => this.post('/playbooks/promote-from-session', { sessionId, ...about }),
  };

  readonly questions = {
    list: this.lister<WaitingQuestion, { for?: 'me' | 'anyone'; runId?: string }>('questions'),
  };

  readonly events = {
    list: this.lister<EventView, EventFilter>('events'),
    get: (id: string): Promise<EventView> =>
      // These two ids are also the names of routes.
      this.request(
        'GET',
        ['stream', 'export'].includes(id) ? route`/events/${id}/content` : route`/events/${id}`,
      ),
    /** Each new event that matches, without a gap, also across lost connections. */
    stream: (query?: EventFilter & Following): AsyncGenerator<EventView> =>
      followEvents(this, query),
    /** Takes one, or a batch. */
    publish: (
      events: NewEvent | NewEvent[],
    ): Promise<{ events: { id: string; duplicate: boolean }[] }> => this.post('/events', events),
    decisions: (id: string): Promise<{ decisions: TriggerDecision[] }> =>
      this.request('GET', route`/events/${id}/decisions`),
  };

  readonly deadLetters = {
    list: this.lister<DeadLetter>('deadLetters', '/dead-letters'),
    retry: (id: string): Promise<{ status: 'queued' }> =>
      this.post(route`/dead-letters/${id}/retry`),
    discard: (id: string): Promise<{ status: 'discarded' }> =>
      this.request('DELETE', route`/dead-letters/${id}`),
  };

  readonly publishers = {
    list: this.lister<Publisher>('publishers'),
    create: (name?: string): Promise<IssuedPublisher> => this.post('/publishers', { name }),
    revoke: (id: string): Promise<Publisher & { manualStep?: ManualStep }> =>
      this.request('DELETE', route`/publishers/${id}`),
  };

  readonly actions = {
    list: this.lister<LoggedAction, Omit<ActionFilter, 'definitionId'> & { playbookId?: string }>(
      'actions',
    ),
    get: (id: string): Promise<LoggedAction> => this.request('GET', route`/actions/${id}`),
    undo: (id: string): Promise<LoggedAction & { conflicts: string[] }> =>
      this.post(route`/actions/${id}/undo`),
  };

  readonly proposals = {
    list: this.lister<ReviewedProposal, ProposalFilter>('proposals'),
    get: (id: string): Promise<ReviewedProposal> => this.request('GET', route`/proposals/${id}`),
    /** Withdraws your own proposal about an entity, and gives the one that takes its place. */
    revise: (id: string, body: { data: JsonObject; summary?: string }): Promise<Proposal> =>
      this.request('PATCH', route`/proposals/${id}`, { body }),
    /** Each of `args` replaces the argument of its name, and null removes it. */
    approve: (id: string, decision?: { note?: string; args?: JsonObject }): Promise<Proposal> =>
      this.post(route`/proposals/${id}/approve`, decision),
    reject: (id: string, decision?: { note?: string }): Promise<Proposal> =>
      this.post(route`/proposals/${id}/reject`, decision),
    decideAll: (how: 'approve' | 'reject', ids: string[], note?: string): Promise<BulkDecisions> =>
      this.post(`/proposals/${how}`, { ids, note }),
  };

  readonly policy = {
    list: this.lister<PolicyRule>('rules', '/policy/rules'),
    set: (rule: RuleWish): Promise<PolicyRule> => this.post('/policy/rules', rule),
    remove: (id: string): Promise<PolicyRule> => this.request('DELETE', route`/policy/rules/${id}`),
    history: (): Promise<{ history: ApprovalRecord[] }> => this.request('GET', '/policy/history'),
  };

  readonly workspaces = {
    list: this.lister<Workspace>('workspaces'),
    create: (name: string): Promise<Workspace> => this.post('/workspaces', { name }),
  };

  readonly users = {
    list: this.lister<User>('users'),
    /** All that a member may read of other users. */
    handles: this.lister<Pick<User, 'id' | 'handle'>>('users', '/users/handles'),
    create: (user: NewUser): Promise<User> => this.post('/users', user),
    /** `user` is an id, a handle or an email address. */
    change: (user: string, change: Omit<UserChange, 'user'>): Promise<User> =>
      this.request('PATCH', route`/users/${user}`, { body: change }),
  };

  readonly keys = {
    list: this.lister<ApiKey>('keys'),
    create: (key: NewKey): Promise<ApiKey & { key: string }> => this.post('/keys', key),
    revoke: (id: string): Promise<ApiKey> => this.request('DELETE', route`/keys/${id}`),
  };

  readonly secrets = {
    list: this.lister<Secret>('secrets'),
    set: (secret: { name: string; value: string; hosts: string[] }): Promise<Secret> =>
      this.post('/secrets', secret),
    remove: (name: string): Promise<Secret> => this.request('DELETE', route`/secrets/${name}`),
  };

  /** `source` is an id or a name. Without a `secret`, one is made. */
  readonly webhookSources = {
    list: this.lister<WebhookSourceView>('webhookSources', '/webhook-sources'),
    create: (source: {
      name: string;
      scheme: WebhookScheme;
      secret?: string;
    }): Promise<WebhookSourceView & { secret: string }> => this.post('/webhook-sources', source),
    get: (source: string): Promise<WebhookSourceView> =>
      this.request('GET', route`/webhook-sources/${source}`),
    rotate: (
      source: string,
      rotation?: { secret?: string; overlapSeconds?: number },
    ): Promise<WebhookSourceView & { secret: string }> =>
      this.post(route`/webhook-sources/${source}/rotate`, rotation),
    revoke: (source: string): Promise<WebhookSourceView> =>
      this.request('DELETE', route`/webhook-sources/${source}`),
    deliveries: (
      source: string,
      query?: Partial<Pick<InboundDelivery, 'outcome'>> & Paging,
    ): Promise<Page<InboundDelivery>> =>
      this.page(route`/webhook-sources/${source}/deliveries`, 'deliveries', query),
  };

  readonly capabilities = new CapabilitiesRoutes(this);
  readonly entities = new EntitiesRoutes(this);
  readonly webhooks = new WebhooksRoutes(this);
  readonly notifications = new NotificationsRoutes(this);
  readonly work = new WorkRoutes(this);
  readonly copilot = new CopilotRoutes(this);
  readonly trials = new TrialsRoutes(this);
  readonly simulations = new SimulationsRoutes(this);
  readonly imports = new ImportsRoutes(this);
  readonly replays = new ReplaysRoutes(this);
  readonly rebuild = new RebuildRoutes(this);
  readonly signIn = new SignInRoutes(this);

  me(): Promise<Me> {
    return this.request('GET', '/me');
  }

  documents(plural: DocumentPlural): DocumentRoutes {
    return new DocumentRoutes(this, plural);
  }

  apply(files: SourceFile[], { dryRun }: { dryRun?: boolean } = {}): Promise<Applied> {
    return this.post('/apply', { files, dryRun });
  }

  private definitions(plural: 'automations' | 'playbooks'): DefinitionRoutes {
    return {
      list: this.lister(plural),
      get: (reference) => this.request('GET', route`/${plural}/${reference}`),
      activate: (reference) => this.post(route`/${plural}/${reference}/activate`),
      pause: (reference) => this.post(route`/${plural}/${reference}/pause`),
      optIn: (reference) => this.post(route`/${plural}/${reference}/opt-in`),
      optOut: (reference) => this.request('DELETE', route`/${plural}/${reference}/opt-in`),
    };
  }
}
