// Writing definitions and reading their history. What runs need of them is in definitions.ts.
import type { Json, JsonObject } from '../json';
import type { Problem } from '../problem';
import {
  type Action,
  defineRequest,
  defineVerb,
  type InWorkspace,
  type Page,
  type PageRequest,
  type Verb,
} from '../request';
import type { DefinitionStatus } from './definitions';
import type { TriggerOptions } from './triggers';

/** In the order in which a pack is applied: each kind may depend on those before it. */
export const DEFINITION_KINDS = [
  'constants',
  'template',
  'capability',
  'agent',
  'guideline',
  'playbook',
  'automation',
] as const;
export type DefinitionKind = (typeof DEFINITION_KINDS)[number];

/** Every spelling of a trigger comes to one of these. */
export type Trigger =
  | AutomaticTrigger
  | {
      type: 'manual';
      button?: true;
      buttonLabel?: string;
      surfaces?: string[];
      /** The kind of entity that the button is for. */
      collection?: string;
    };

/** `type` is for people: matching and the clock go by the rest. */
export interface AutomaticTrigger extends TriggerOptions {
  type: 'event' | 'schedule' | 'data_change' | 'webhook';
  /** Empty for a schedule. */
  eventPattern: string;
  filters?: JsonObject;
  /** A schedule in words, and its next instants. Only a read of one definition has them. */
  summary?: string;
  nextFires?: string[];
  /** The zone of `nextFires`: its owner's, if the schedule follows each user's. */
  nextFiresZone?: string;
}

/** What Playbus adds to a document. */
export interface DefinitionFacts {
  id: string;
  workspaceId: string;
  kind: DefinitionKind;
  name: string;
  status: DefinitionStatus;
  version: number;
  /** Who saved the current version. Its runs act with this user's rights. */
  ownerId: string;
  /** The agent key that saved the current version, if one did. */
  agentId: string | null;
  createdBy: string;
  createdAt: string;
  updatedAt: string;
  startedBy: Trigger[];
  /** As found when it was last saved or activated. */
  problems: Problem[];
}

/** The fields of the current version's document, and the facts. */
export type Definition = DefinitionFacts & { [field: string]: unknown };

export interface DefinitionReference extends InWorkspace {
  kind: DefinitionKind;
  /** An id, slug or name. */
  reference: string;
}

export const DEFINITION_CHANGES = ['create', 'update', 'activate', 'pause', 'archive'] as const;
export type DefinitionChange = (typeof DEFINITION_CHANGES)[number];

export const STATUS_AFTER = { activate: 'active', pause: 'paused', archive: 'archived' } as const;

export interface ChangeArgs {
  /** An id, slug or name, for every change but `create`. */
  reference?: string;
  /** What the reference's id was called when the change was asked for. Only a proposal shows it. */
  name?: string;
  /** In an update, each replaces the stored one, and null removes it. `status` alone makes no version. */
  fields?: JsonObject;
  /** The whole definition, as a text that is kept. `fields` then only fill in what it leaves out. */
  source?: string;
  /** For an update, in place of `fields`: the earlier version to save as the next. */
  restore?: number;
  /** The version that the caller last saw. Any other current version is a conflict. */
  expectedVersion?: number;
  reasoning?: string;
}

/** Its name is the type of the change's events, without the phase. */
export function definitionVerb(
  kind: DefinitionKind,
  change: DefinitionChange,
): Verb<ChangeArgs, Definition> {
  const subject = kind === 'template' ? 'message_template' : kind;
  return defineVerb('definitions', `${subject}.${change}`, 'configure');
}

export interface ChangeWish extends Action<ChangeArgs> {
  kind: DefinitionKind;
  change: DefinitionChange;
}

/** Refuses whatever the verb would refuse now, and writes nothing. */
export const checkChange = defineRequest<ChangeWish, null>('definitions', 'definition.check');

export const getDefinition = defineRequest<DefinitionReference, Definition>(
  'definitions',
  'definition.get',
);

export const listDefinitions = defineRequest<
  PageRequest & { kind: DefinitionKind; status?: DefinitionStatus },
  Page<Definition>
>('definitions', 'definition.list');

export interface VersionSummary {
  version: number;
  savedBy: string;
  savedAt: string;
  restoredFrom: number | null;
}

export interface VersionContent extends VersionSummary {
  document: JsonObject;
  /** The text that it was applied from, if any. */
  source: string | null;
}

/** `before` is absent for what was added, `after` for what was removed. */
export interface Difference {
  path: string;
  before?: Json;
  after?: Json;
}

export interface Comparison {
  from: number;
  to: number;
  changes: Difference[];
}

export const listVersions = defineRequest<DefinitionReference & PageRequest, Page<VersionSummary>>(
  'definitions',
  'version.list',
);

export const getVersion = defineRequest<DefinitionReference & { version: number }, VersionContent>(
  'definitions',
  'version.get',
);

/** `to` defaults to the current version, and `from` to the one before `to`. */
export const compareVersions = defineRequest<
  DefinitionReference & { from?: number; to?: number },
  Comparison
>('definitions', 'version.compare');

export interface SourceFile {
  /** A path. Its last part, without the extension, is the default `name`. */
  name?: string;
  source: string;
}

export interface FileProblem extends Problem {
  file?: string;
}

export interface ApplyResult {
  kind: DefinitionKind;
  /** Null, as are `version` and `status`, when there is no such definition after all. */
  id: string | null;
  name: string;
  version: number | null;
  status: DefinitionStatus | null;
  /** `refused`: it has errors, and what was there before stays. */
  outcome: 'created' | 'updated' | 'unchanged' | 'refused';
  file?: string;
  /** In a dry run, what an update would change. */
  changes?: Difference[];
}

export interface Applied {
  results: ApplyResult[];
  problems: FileProblem[];
}

export const applyFiles = defineVerb<{ files: SourceFile[] }, Applied>(
  'definitions',
  'definition.apply',
  'configure',
);

export interface FilesPreview extends InWorkspace {
  files: SourceFile[];
  byAgent: boolean;
}

/** What `applyFiles` would answer, with the changes. Writes nothing. */
export const previewFiles = defineRequest<FilesPreview, Applied>('definitions', 'files.preview');

export interface ExportedFile {
  kind: DefinitionKind;
  id: string;
  name: string;
  slug: string | null;
  format: 'yaml' | 'json';
  source: string;
}

/** Every definition that is not archived, as a file that applies back with no change. */
export const exportFiles = defineRequest<PageRequest, Page<ExportedFile>>(
  'definitions',
  'files.export',
);
