import type { SessionStatus, SessionSummary } from '@playbus/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';

@Entity('sessions')
export class SessionRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') playbookId!: string;
  @Column('uuid') runId!: string;
  @Column('uuid') userId!: string;
  @Column('text') title!: string;
  @Column('text') goal!: string | null;
  @Column('text') subjectEntityId!: string | null;
  @Column('text') status!: SessionStatus;
  @Column('text') currentStage!: string | null;
  @Column('text') summary!: string | null;
  @Column('boolean') shared!: boolean;
  /** Only its user and admins see it. */
  @Column('boolean') personal!: boolean;
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz') closedAt!: Date | null;
}

export function toSummary({
  shared: _shared,
  personal: _personal,
  createdAt,
  closedAt,
  ...row
}: SessionRow): SessionSummary {
  return { ...row, startedAt: createdAt.toISOString(), closedAt: closedAt?.toISOString() ?? null };
}
