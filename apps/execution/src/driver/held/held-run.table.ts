import { type Change, deleteRow, insertRow, type ProjectedEvent } from '@playbus/event-store';
import type { RunEvent } from '@playbus/flow';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { RUN_EVENTS } from '../../runs/run.projection';
import { type RunDetail, runIdOf } from '../../runs/run-record';

/** A run that waits for a place to make its calls. */
@Entity('held_runs')
export class HeldRunRow {
  static readonly timers = ['dueAt'];

  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  /** When it was held. A claim pushes it back. */
  @Column('timestamptz') dueAt!: Date;
  @Column('integer') calls!: number;
  @Column('text') line!: string;
}

export function projectHeldRun(event: ProjectedEvent): Change[] {
  if (!RUN_EVENTS.has(event.type)) return [];
  const { workspaceId, time: dueAt } = event;
  const changes: Change[] = [];
  for (const fact of ((event.detail as Partial<RunDetail>).events ?? []) as RunEvent[]) {
    if (fact.type === 'released') changes.push(deleteRow(HeldRunRow, { id: runIdOf(event) }));
    if (fact.type !== 'held') continue;
    const { line, calls } = fact;
    changes.push(insertRow(HeldRunRow, { id: runIdOf(event), workspaceId, dueAt, calls, line }));
  }
  return changes;
}
