import type { Origin } from '../actor';
import type { JsonObject } from '../json';
import type { Problem } from '../problem';
import { defineRequest, defineVerb } from '../request';

export interface ImportReport {
  /** The lines that are not blank. */
  lines: number;
  imported: number;
  /** Lines that the log already had. */
  duplicates: number;
  rejected: number;
  /** Of the first rejected lines, each with its `line`. */
  problems: Problem[];
}

/** A page may have no lines and still lead on. */
export interface ExportPage {
  lines: JsonObject[];
  /** Events of Playbus's own that no import takes, such as those of runs. */
  omitted: number;
  nextCursor: string | null;
}

/** Governance is asked once for a whole file. No agent may write the past. */
export const beginImport = defineVerb<object, null>('gateway', 'history.import', 'access');

/** What a line says of an entity. For one that exists, it is merged in like an update. */
export interface PastEntity {
  id: string;
  profileSlug?: string;
  title?: string;
  description?: string;
  properties?: JsonObject;
  removeProperties?: string[];
  deleted?: boolean;
}

export interface EntityLine {
  /** The same UUID in each import of this line. */
  key: string;
  time: string;
  /** The event that the line was exported from. */
  eventId?: string;
  entity: PastEntity;
}

export type LineOutcome = 'imported' | 'duplicate' | Pick<Problem, 'code' | 'message'>;

/** `lines` are in the order of time. There is an outcome for each. */
export const importEntities = defineRequest<Origin & { lines: EntityLine[] }, LineOutcome[]>(
  'entities',
  'entity.import',
);

/** Has PostgreSQL plan queries by the entities that an import has just added. */
export const analyseEntities = defineRequest<null, null>('entities', 'entity.analyse');
