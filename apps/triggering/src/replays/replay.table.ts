import type { Replay } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent, updateRow } from '@playbus/event-store';
import { Column, Entity, PrimaryColumn } from 'typeorm';
import { REPLAY_CHANGED, type ReplayState } from './replay';

@Entity('replays')
export class ReplayRow {
  static readonly timers = ['dueAt'];

  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('json') replay!: Replay;
  @Column('timestamptz') createdAt!: Date;
  /** When a replica is to take its next turn; null once it has ended. A claim moves it on. */
  @Column('timestamptz') dueAt!: Date | null;
}

export function projectReplays({ workspaceId, type, version, detail }: ProjectedEvent): Change[] {
  if (type !== REPLAY_CHANGED) return [];
  const { replay, dueAt } = detail as ReplayState;
  const { id, status, createdAt } = replay;
  const row = { id, replay, dueAt: status === 'running' ? dueAt : null };
  return [
    version === 1
      ? insertRow(ReplayRow, { ...row, workspaceId, createdAt })
      : updateRow(ReplayRow, row),
  ];
}
