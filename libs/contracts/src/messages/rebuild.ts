import { defineRequest, type RequestType, type ServiceName } from '../request';

/** How a table stood against what the log says that it should hold. */
export interface TableComparison {
  table: string;
  rows: number;
  missing: number;
  different: number;
  extra: number;
}

/** The latest rebuild of a service. */
export interface Rebuild {
  service: ServiceName;
  status: 'running' | 'completed' | 'failed';
  /** It only compares. */
  dryRun: boolean;
  /** How much of the log it has read, from 0 to 1. */
  progress: number;
  tables: TableComparison[];
  error: string | null;
  startedAt: string;
}

export function startRebuild(service: ServiceName): RequestType<{ dryRun: boolean }, Rebuild> {
  return defineRequest(service, 'rebuild.start');
}

export function readRebuild(service: ServiceName): RequestType<null, Rebuild> {
  return defineRequest(service, 'rebuild.read');
}
