import type { ImportedTool } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

export const STATE_STREAM = 'capability:';

/** What a capability has beside its document. It is the detail of each event in its stream. */
export interface CapabilityState {
  /** What its MCP server last listed. */
  tools: ImportedTool[];
  /** The fingerprints of the verbs as they were when they were enabled. */
  enabled: string[];
}

/** `tools` is typed loosely because TypeORM cannot recurse into Json. */
@Entity('capability_states')
export class CapabilityStateRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('integer') revision!: number;
  @Column('json') tools!: object[];
  @Column('json') enabled!: string[];
}

export function projectStates({ stream, version, workspaceId, detail }: ProjectedEvent): Change[] {
  if (!stream.startsWith(STATE_STREAM)) return [];
  const id = stream.slice(STATE_STREAM.length);
  const row = { id, workspaceId, revision: version, ...(detail as CapabilityState) };
  return [version === 1 ? insertRow(CapabilityStateRow, row) : updateRow(CapabilityStateRow, row)];
}
