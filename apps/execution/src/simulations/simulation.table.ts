import type { SimulationStatus, SimulationSummary } from '@playbus/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import type { Report } from './course';
import type { Plan } from './plan';

@Entity('simulations')
export class SimulationRow {
  /** A simulation logs nothing. */
  static readonly unprojected = true;

  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') createdBy!: string;
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz') finishedAt!: Date | null;
  /** Once it passes, the replica that runs it is presumed dead. */
  @Column('timestamptz') leaseUntil!: Date | null;
  /** How often a replica has taken it up. Only the last may write. */
  @Column('integer') attempt!: number;
  @Column('float8') progress!: number;
  @Column('bigint') events!: number;
  @Column('text') status!: SimulationStatus;
  @Column('text') error!: string | null;
  @Column('json') subject!: Pick<
    SimulationSummary,
    'definition' | 'days' | 'since' | 'until' | 'timezone'
  >;
  @Column('json', { select: false }) plan!: Plan;
  @Column('json', { select: false }) report!: Report;
}

export function toSummary(row: SimulationRow): SimulationSummary {
  const { id, status, subject, progress, events, error, createdBy } = row;
  return {
    id,
    status,
    ...subject,
    progress,
    events: Number(events),
    error,
    createdBy,
    createdAt: row.createdAt.toISOString(),
    finishedAt: row.finishedAt?.toISOString() ?? null,
  };
}
