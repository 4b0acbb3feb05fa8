// What a definition would have done to the past.
import type { Json, JsonObject } from '../json';
import type { Problem } from '../problem';
import {
  type ById,
  defineRequest,
  type InWorkspace,
  type Page,
  type PageRequest,
} from '../request';
import type { EntityQuery, Facet } from '../verbs/entities';
import type { Reasoning, Viewer } from './actions';
import type { RunnableKind } from './definitions';
import type { Entity } from './entities';
import type { RunStatus } from './execution';

export type SimulationStatus = 'running' | 'completed' | 'failed' | 'cancelled';

export type SimulationMocks = Record<string, { output: JsonObject }>;

/** One of `source`, `playbookId` and `automationId`. An id may be a slug or a name. */
export interface SimulationWish {
  /** A file's text. If a saved definition has its name, it stands for that one's next version. */
  source?: string;
  /** The file's path, which gives a definition without a name its own. */
  fileName?: string;
  /** Which of the file's playbooks and automations, if it has several. */
  name?: string;
  playbookId?: string;
  automationId?: string;
  /** Of a saved definition. Defaults to the current one. */
  version?: number;
  /** Defaults to 30. */
  days?: number;
  /** The end of those days, in ISO 8601. Defaults to now. */
  until?: string;
  /** The IANA zone in which the report's days begin. Defaults to the caller's. */
  timezone?: string;
  /** Also simulates the saved version that a `source` would replace, or the one before `version`. */
  compare?: boolean;
  /** Compares with this saved version. */
  compareVersion?: number;
  /** By step id: laid over the mock output of an outside call or an agent. */
  mocks?: SimulationMocks;
}

export interface Simulated {
  kind: RunnableKind;
  /** Null for one that has never been saved. */
  id: string | null;
  name: string;
  /** Null for a `source`. */
  version: number | null;
}

/** A step's action, as the simulation answered it. */
export interface SimulatedCall {
  nodeId: string;
  verb: string;
  args: Json;
  outcome: 'done' | 'drafted' | 'blocked' | 'failed';
  /** Its result was made up. */
  mocked: boolean;
}

export const SIMULATED_OUTCOMES = [
  /** A message that a person would have been asked to approve. */
  'draft',
  /** Any other request for approval: a gate, a write, a launch. */
  'approval',
  /** Done without asking. Reads are not listed. */
  'performed',
  'blocked',
] as const;
export type SimulatedOutcome = (typeof SIMULATED_OUTCOMES)[number];

export interface SimulatedAction {
  at: string;
  outcome: SimulatedOutcome;
  verb: string;
  args: Json;
  /** The automation or playbook whose step it is, which may be a child. */
  definitionName: string;
  nodeId: string;
  /** The first of `recipients`, or the handle of the user who is notified. */
  recipient: string | null;
  recipients: string[];
  /** Who would have had to decide. */
  ownerId: string | null;
  subject: string | null;
  message: string | null;
  reasoning: Reasoning;
  /** The actions that led here, ending with this one. Long arguments are cut short. */
  toolCalls: SimulatedCall[];
  /** For one that is blocked: the setting that did it, and why. */
  guardrail?: string;
  reason?: string;
  /** Its run had been given a made-up result before. */
  restsOnMock: boolean;
}

export type SimulatedDraft = SimulatedAction;

export interface SimulatedDay {
  /** `2027-01-31`, in the simulation's zone. */
  day: string;
  fires: number;
  drafts: number;
  /** All that would have waited for a person, drafts included. */
  approvals: number;
  actions: number;
  blocked: number;
}

export interface Workload {
  /** All that would have waited for a person, drafts included. */
  total: number;
  averagePerDay: number;
  /** Every day, oldest first. */
  perDay: SimulatedDay[];
  /** Busiest first. */
  perUser: {
    userId: string;
    handle: string;
    approvals: number;
    averagePerDay: number;
    /** Only the days that have any. */
    perDay: { day: string; approvals: number }[];
  }[];
}

export interface HotSpot {
  kind: 'recipient' | 'approver' | 'fires';
  day: string;
  /** The recipient, or the approver's handle. */
  subject: string | null;
  count: number;
  /** Of `count`: those that a guardrail would have stopped. */
  blocked: number;
  message: string;
}

export interface SimulationFigures {
  /** How often a trigger matched, or a schedule ticked. */
  fires: number;
  /** By how they ended, or stood at the end. Child runs count. */
  runs: Partial<Record<RunStatus, number>>;
  draftCount: number;
  /** Actions other than drafts and reads that would have been done. */
  actionCount: number;
  actions: { verb: string; count: number }[];
  /** Actions that would have been denied. */
  blocked: number;
  /** What stopped actions and, with `stops: 'runs'`, fires. `example` is the first reason. */
  guardrails: { guardrail: string; stops: 'actions' | 'runs'; count: number; example: string }[];
  failures: { error: string; count: number }[];
  workload: Workload;
  hotSpots: HotSpot[];
  /** The steps whose results were made up. */
  mocks: { definitionName: string; nodeId: string; verb: string; count: number }[];
  /** How many of each figure came after a made-up result. */
  restsOnMocks: { fires: number; drafts: number; actions: number; blocked: number };
}

export const SIMULATED_CHANGES = ['added', 'removed', 'changed'] as const;

/** An action that differs between the version compared with and the simulated one. */
export interface SimulatedChange {
  change: (typeof SIMULATED_CHANGES)[number];
  at: string;
  before?: SimulatedAction;
  after?: SimulatedAction;
}

export interface SimulationComparison {
  with: Simulated;
  /** The figures of that version. */
  before: SimulationFigures;
  added: number;
  removed: number;
  changed: number;
  unchanged: number;
}

export interface SimulationSummary {
  id: string;
  status: SimulationStatus;
  definition: Simulated;
  days: number;
  since: string;
  until: string;
  timezone: string;
  /** From 0 to 1. */
  progress: number;
  /** How many past events it has put to the triggers. */
  events: number;
  error: string | null;
  createdBy: string;
  createdAt: string;
  finishedAt: string | null;
}

/** Until it is completed, the figures are those so far. */
export interface Simulation extends SimulationSummary, SimulationFigures {
  /** The first 500 at most, oldest first. `nextCursor` goes on at `/simulations/{id}/drafts`. */
  drafts: SimulatedDraft[];
  nextCursor: string | null;
  comparison: SimulationComparison | null;
  /** The definition's warnings, and what the simulation had to assume or leave out. */
  problems: Problem[];
}

type OfSimulation = Viewer & { id: string };

/** `key` becomes its id, so that a repeated request starts nothing. */
export const startSimulation = defineRequest<
  Viewer & { key: string; wish: SimulationWish },
  SimulationSummary
>('execution', 'simulation.start');

export const readSimulation = defineRequest<OfSimulation, Simulation>(
  'execution',
  'simulation.read',
);

export const cancelSimulation = defineRequest<OfSimulation, Simulation>(
  'execution',
  'simulation.cancel',
);

export const listSimulations = defineRequest<Viewer & PageRequest, Page<SimulationSummary>>(
  'execution',
  'simulation.list',
);

export const listSimulatedActions = defineRequest<
  OfSimulation & PageRequest & { outcome?: SimulatedOutcome },
  Page<SimulatedAction>
>('execution', 'simulation.list_actions');

export const listSimulatedChanges = defineRequest<
  OfSimulation & PageRequest,
  Page<SimulatedChange>
>('execution', 'simulation.list_changes');

/** One state of an entity, which held from its `updatedAt` until `endedAt`. */
export interface EntityVersion {
  entity: Entity;
  endedAt: string | null;
}

export interface KindInPeriod extends InWorkspace {
  kind: string;
  since: string;
  until: string;
}

/** How many states the entities of a kind were in during a period, and their size as JSON. */
export const measureVersions = defineRequest<KindInPeriod, { versions: number; bytes: number }>(
  'entities',
  'past.measure',
);

/** The next of those states, by id and version. None once all have been read. */
export const readEntityVersions = defineRequest<
  KindInPeriod & { after?: Pick<Entity, 'id' | 'version'> },
  EntityVersion[]
>('entities', 'past.versions');

/** A query at a past moment. The entities in `apart` are not tested, and are given as `others`. */
export const queryPast = defineRequest<
  InWorkspace & EntityQuery & { asOf: string; apart: string[] },
  { entities: Entity[]; others: Entity[] }
>('entities', 'past.query');

export const findPastFacet = defineRequest<ById & { asOf: string }, Facet | null>(
  'entities',
  'past.facet',
);
