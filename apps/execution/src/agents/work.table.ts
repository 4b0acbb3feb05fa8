import { type AgentWork, parseJson, type WorkOrder } from '@playbus/contracts';
import { Column, Entity, PrimaryColumn } from 'typeorm';

/** Agent work, for as long as it waits for an outside agent or a person. */
@Entity('agent_work')
export class WorkRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') runId!: string;
  @Column('uuid') sessionId!: string | null;
  /** What a signal to its step is addressed to. */
  @Column('text') step!: string;
  @Column('text') kind!: WorkOrder['kind'];
  @Column('text') name!: string;
  /** Who started its run, or else owns it. */
  @Column('uuid') userId!: string | null;
  @Column('uuid') privateTo!: string | null;
  /** A `WorkOrder`, as JSON. */
  @Column('text') terms!: string;
  @Column('text') takenBy!: string | null;
  @Column('timestamptz') leaseUntil!: Date | null;
  @Column('text') progress!: string | null;
  @Column('timestamptz') createdAt!: Date;
}

export function toWork(row: WorkRow, now = Date.now()): AgentWork {
  const { id, runId, sessionId, name, progress } = row;
  const lease = row.leaseUntil && row.leaseUntil.getTime() > now ? row.leaseUntil : undefined;
  return {
    id,
    runId,
    sessionId,
    name,
    ...(parseJson(row.terms) as unknown as WorkOrder),
    status: lease ? 'taken' : 'waiting',
    takenBy: lease ? row.takenBy : null,
    leaseUntil: lease?.toISOString() ?? null,
    progress,
    createdAt: row.createdAt.toISOString(),
  };
}
