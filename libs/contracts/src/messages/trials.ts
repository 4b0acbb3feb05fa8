// Trying a definition out with nothing done for real: Check, and the dry run.
import type { Json, JsonObject } from '../json';
import { defineRequest, type Risk } from '../request';
import type { Tier, Viewer } from './actions';
import type { FileProblem } from './authoring';
import type { RunnableKind } from './definitions';
import type { RunStatus } from './execution';
import type { Question, Utterance } from './questions';
import type { RunStep } from './runs';

/** Something that a person gets to read. A value that only a real run has reads `<name>`. */
export interface Seen {
  nodeId: string;
  /** `message` goes to an inbox, a channel or someone outside. */
  kind: 'question' | 'say' | 'end' | 'approval' | 'message';
  text: string;
}

/** One way through a flow. */
export interface CheckedPath {
  /** The name of its automation or playbook. */
  definition: string;
  /** Where it could have gone another way: a handle, `error`, `rejected`, `empty` and so on. */
  choices: { nodeId: string; taken: string }[];
  steps: { nodeId: string; kind: string; status: 'completed' | 'failed' }[];
  sees: Seen[];
  /** `running` for a path that was left where it began to repeat itself. */
  status: RunStatus;
  message: string | null;
  error: string | null;
  /** The codes of the problems that show on it. */
  problems: string[];
  /** Its choices seem to contradict each other. It is there to show a branch, and has no problems. */
  unlikely?: true;
}

export interface CheckResult {
  /** None for a definition that fails validation. */
  paths: CheckedPath[];
  /** Those of validation, and then those of the paths. */
  problems: FileProblem[];
  /** False if there were too many combinations to list. Each branch is then still on some path. */
  exhaustive: boolean;
}

/** A record that a dry run is given. Its dates default to the run's start. */
export interface TestEntity {
  id?: string;
  profileSlug: string;
  title?: string;
  description?: string;
  properties?: JsonObject;
  createdAt?: string;
  updatedAt?: string;
  /** When each field last changed. */
  changedAt?: Record<string, string>;
}

/** What becomes of one execution of a step. */
export interface StepMock {
  /** Laid over the step's output, so it has the shape that later steps read. */
  output?: JsonObject;
  /** The step fails with this message. */
  error?: string;
  /** The person who is asked to approve says no. */
  rejected?: boolean;
  /** The event that a `wait` gets. Without one, it times out. */
  event?: TestEvent;
}

export interface TestEvent {
  type: string;
  subjectId?: string;
  data?: JsonObject;
}

/** At most one of `event`, `change`, `webhook`, `tick` and `payload`. With none, it is started by hand. */
export interface TestData {
  /** Put to the definition's triggers, as are the next three. */
  event?: TestEvent;
  /** One of `entities` is created or deleted, or updated with the properties in `set`. */
  change?: { on: 'create' | 'update' | 'delete'; id: string; set?: JsonObject };
  webhook?: { source: string; event?: string; body?: Json };
  /** Its schedule fires, at the first instant due from `now` on. */
  tick?: boolean;
  /** What an automation that is started by hand reads as `trigger.payload`. */
  payload?: JsonObject;
  params?: JsonObject;
  subjectId?: string;
  selectedIds?: string[];
  /** The only records that there are. Without them, a server reads the workspace's. */
  entities?: TestEntity[];
  /** Laid over the workspace's. */
  constants?: JsonObject;
  /** `automation.state`. */
  state?: JsonObject;
  /** By variable or step id. A list is answer after answer. */
  answers?: JsonObject;
  /** By step id. A list is execution after execution, and its last entry holds from then on. */
  mocks?: Record<string, StepMock | StepMock[]>;
  /** When it starts, in ISO 8601. */
  now?: string;
}

/** One of `source`, `playbookId` and `automationId`. An id may be a slug or a name. */
export interface DryRunWish extends TestData {
  source?: string;
  fileName?: string;
  /** Which of the file's playbooks and automations, if it has several. */
  name?: string;
  playbookId?: string;
  automationId?: string;
}

/** An action that a run would take. Reads are not listed. */
export interface DryAction {
  nodeId: string;
  verb: string;
  risk: Risk;
  args: Json;
  recipients: string[];
  /** What governance would say. The run goes on as if a proposal had been approved. */
  decision: 'allow' | 'propose' | 'deny';
  tier: Tier | null;
  /** Of a denial. */
  code: string | null;
  /** Why it is proposed or denied. */
  reason: string | null;
  at: string;
}

export interface DryRun {
  kind: RunnableKind;
  name: string;
  /** False if no trigger matched. `status` is then `skipped`, and `message` says why. */
  fired: boolean;
  /** A waiting one means that the test data ran out: an answer or an event is missing. */
  status: RunStatus;
  message: string | null;
  error: string | null;
  variables: JsonObject;
  steps: RunStep[];
  actions: DryAction[];
  conversation: Utterance[];
  /** Those left without an answer. */
  questions: Question[];
  /** The steps whose results were made up. */
  mocked: string[];
  /** The definition's warnings. */
  problems: FileProblem[];
}

/** The wish is sealed for `DRY_RUN_PURPOSE`, since its params and answers may be secure. */
export const dryRun = defineRequest<Viewer & { sealed: string }, DryRun>(
  'execution',
  'dry_run.perform',
);

export const DRY_RUN_PURPOSE = 'dry-run';

export const TEST_RUN_WARNING = 'This test runs the saved version for real: its actions happen.';
