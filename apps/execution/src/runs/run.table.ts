import type { RunnableKind, RunStatus, RunSummary } from '@playbus/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('runs')
export class RunRow {
  static readonly timers = ['leaseUntil', 'wakeAt'];

  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('text') kind!: RunnableKind | 'errand';
  @Column('uuid') definitionId!: string;
  @Column('text') name!: string;
  @Column('integer') version!: number;
  @Column('text') status!: RunStatus;
  @Column('text') eventId!: string | null;
  @Column('text') subjectId!: string | null;
  @Column('uuid') parentId!: string | null;
  @Column('uuid') sessionId!: string | null;
  @Column('uuid') privateTo!: string | null;
  @Column('boolean') test!: boolean;
  @Column('integer') stepsCompleted!: number;
  @Column('integer') stepsFailed!: number;
  @Column('text') message!: string | null;
  @Column('text') error!: string | null;
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz') completedAt!: Date | null;
  /** Set while effects are in flight. Once it passes, their worker is presumed dead. */
  @Column('timestamptz') leaseUntil!: Date | null;
  /** The earliest timer. */
  @Column('timestamptz') wakeAt!: Date | null;
}

export function toRunSummary(row: RunRow): RunSummary {
  return {
    id: row.id,
    workspaceId: row.workspaceId,
    automationId: row.kind === 'automation' ? row.definitionId : null,
    playbookId: row.kind === 'playbook' ? row.definitionId : null,
    name: row.name,
    version: row.version,
    status: row.status,
    eventId: row.eventId,
    subjectId: row.subjectId,
    parentRunId: row.parentId,
    sessionId: row.sessionId,
    stepsCompleted: row.stepsCompleted,
    stepsFailed: row.stepsFailed,
    message: row.message,
    error: row.error,
    startedAt: row.createdAt.toISOString(),
    completedAt: row.completedAt?.toISOString() ?? null,
    ...(row.test && { test: true }),
  };
}
