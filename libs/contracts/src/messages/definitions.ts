import type { JsonObject } from '../json';
import { type ById, defineRequest, type InWorkspace } from '../request';
import type { TriggerOptions } from './triggers';

export type RunnableKind = 'automation' | 'playbook';

export const DEFINITION_STATUSES = ['draft', 'active', 'paused', 'archived'] as const;
export type DefinitionStatus = (typeof DEFINITION_STATUSES)[number];

/** One version of something that can be run. */
export interface Target {
  kind: RunnableKind;
  id: string;
  name: string;
  version: number;
  /** Its runs act with this user's rights. */
  ownerId: string;
  /** The agent key that saved this version. Its runs are that agent's actions. */
  agentId?: string;
}

export interface ActiveTrigger extends TriggerOptions {
  /** Survives edits, so that an event fires it once whatever the version. */
  id: string;
  eventPattern: string;
  filters?: JsonObject;
  maxRecursion?: number;
  /** In personal scope there is one trigger for each user who has opted in, and it runs as them. */
  userId?: string;
}

/**
 * The detail of each event on `TRIGGER_SET_STREAM`: from here on, these are all of the target's
 * triggers. It commits with the change to the definition.
 */
export interface TriggerSetChange {
  target: Target;
  status: DefinitionStatus;
  /** Also those of a draft or paused target, so that it can be said why they did not fire. */
  triggers: ActiveTrigger[];
}

export interface Launchable {
  target: Target;
  status: DefinitionStatus;
  /** Whether it has any trigger but a manual one. */
  automatic: boolean;
}

/** The current version, by id, slug or name. */
export const resolveTarget = defineRequest<
  InWorkspace & { kind: RunnableKind; reference: string },
  Launchable
>('definitions', 'target.resolve');

export type VersionRef = ById & { version: number };

/** Their documents, in order; null for one that does not exist. A version never changes. */
export const readVersions = defineRequest<{ versions: VersionRef[] }, (JsonObject | null)[]>(
  'definitions',
  'version.read',
);

/** The values of those of the named workspace constants that exist. */
export const readConstants = defineRequest<InWorkspace & { names: string[] }, JsonObject>(
  'definitions',
  'constants.read',
);

export interface MessageTemplate {
  subject?: string;
  body: string;
}

/** Those of the named message templates that exist, each under the name that was asked for. */
export const readTemplates = defineRequest<
  InWorkspace & { names: string[] },
  Record<string, MessageTemplate>
>('definitions', 'templates.read');
