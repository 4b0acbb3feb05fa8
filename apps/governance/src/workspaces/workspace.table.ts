import type { NewEvent, Workspace } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent } from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('workspaces')
export class WorkspaceRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('text') name!: string;
  @Column('timestamptz') createdAt!: Date;
}

const CREATED = 'playbus.workspace.created';

export function workspaceCreated(workspace: Workspace): NewEvent<Workspace> {
  return { stream: `workspace:${workspace.id}`, version: 1, type: CREATED, detail: workspace };
}

export function projectWorkspaces({ type, detail }: ProjectedEvent): Change[] {
  return type === CREATED ? [insertRow(WorkspaceRow, detail as Workspace)] : [];
}

export function toWorkspace({ id, name, createdAt }: WorkspaceRow): Workspace {
  return { id, name, createdAt: createdAt.toISOString() };
}
