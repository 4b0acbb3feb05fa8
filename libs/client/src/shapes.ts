// What the routes take and give, where the services' contracts have no name for it.
import type {
  Definition,
  DefinitionStatus,
  JsonObject,
  OptIns,
  Page,
  ProposalStatus,
  Session,
  SessionChange,
  RuleTier,
} from '@playbus/contracts';
import type { Paging } from './paging';

export type List<Item, Filter = unknown> = (query?: Filter & Paging) => Promise<Page<Item>>;

/** What automations and playbooks have alike. A reference is an id, a slug or a name. */
export interface DefinitionRoutes {
  list: List<Definition, { status?: DefinitionStatus }>;
  get(reference: string): Promise<Definition>;
  activate(reference: string): Promise<Definition>;
  pause(reference: string): Promise<Definition>;
  optIn(reference: string): Promise<OptIns>;
  optOut(reference: string): Promise<OptIns>;
}

/** The kinds of trigger and step, by type. */
export interface Language {
  triggerTypes: Record<string, { schema: JsonObject }>;
  nodeTypes: Record<string, { summary: string; schema: JsonObject }>;
}

export interface EventFilter {
  /** A type or a pattern. */
  type?: string;
  subjectId?: string;
  since?: string;
  until?: string;
}

export interface NewEvent {
  /** An event whose id the log already has is a duplicate. */
  id?: string;
  type: string;
  subjectId?: string;
  data?: object;
}

export interface ProposalFilter {
  /** Defaults to `pending`. */
  status?: ProposalStatus | 'all';
  runId?: string;
  playbookId?: string;
  mine?: boolean;
}

export interface RuleWish {
  verb: string;
  tier: RuleTier;
  playbook?: string;
  automation?: string;
  forAgents?: boolean;
  undoWindowSeconds?: number;
}

export type ChangedSession = Promise<
  Session & Pick<SessionChange, 'recorded' | 'skipped' | 'sentBack'>
>;
