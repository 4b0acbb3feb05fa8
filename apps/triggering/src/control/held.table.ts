import { RUN_REQUESTED, type RunLeft } from '@playbus/contracts';
import {
  type Change,
  deleteRow,
  derivedId,
  insertRow,
  type ProjectedEvent,
  updateRow,
} from '@playbus/event-store';
import { FIRE_HELD, type Gate, type HeldFire } from '@playbus/firing';
import { Column, Entity, PrimaryColumn } from 'typeorm';

export const FIRE_LEFT = 'playbus.fire.left';

/** A fire that waits at a gate, or whose run is under way. Counting these gives a lane's usage. */
@Entity('held_fires')
export class HeldRow {
  @PrimaryColumn('uuid') runId!: string;
  /** Where it waits. */
  @Column('uuid') lane!: string | null;
  @Column('json') gate!: Gate | null;
  /** The concurrency lane in which it has a place. */
  @Column('uuid') place!: string | null;
  @Column('bigint') position!: number;
  /** The time of its event or tick, in milliseconds. */
  @Column('bigint') at!: number;
  @Column('integer') bytes!: number;
  /** The last of its stream. */
  @Column('integer') version!: number;
}

/** A timer: a lane is to be looked at. Each change adds its own, so that none can be overlooked. */
@Entity('lane_checks')
export class LaneCheckRow {
  static readonly unprojected = true;

  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
  @Column('uuid') lane!: string;
  /** It waits until every event up to here has been matched. */
  @Column('bigint') position!: number;
  @Column('timestamptz') dueAt!: Date;
}

export function leftStream(runId: string): string {
  return `left:${runId}`;
}

function check(event: ProjectedEvent, lane: string, position: number): Change {
  const { workspaceId, stream, version, time: dueAt } = event;
  const id = derivedId(stream, version);
  return insertRow(LaneCheckRow, { id, workspaceId, lane, position, dueAt });
}

export function projectHeld(event: ProjectedEvent): Change[] {
  if (event.type === FIRE_LEFT) {
    const { runId, queue } = event.detail as RunLeft;
    return [deleteRow(HeldRow, { runId }), ...(queue ? [check(event, queue, 0)] : [])];
  }
  if (event.type !== RUN_REQUESTED && event.type !== FIRE_HELD) return [];
  const { runId, hold, placed, queue = null, payload } = event.detail as Partial<HeldFire>;
  if (!runId || !hold) return [];
  const { gates, position, bytes } = hold;
  const [gate = null] = gates;
  if (!gate && !placed) return [deleteRow(HeldRow, { runId })];
  const { version } = event;
  const row = {
    runId,
    lane: gate?.lane ?? null,
    gate,
    place: placed ? queue : null,
    bytes,
    version,
  };
  const at = Date.parse(payload?.timestamp as string);
  return [
    version === 1 ? insertRow(HeldRow, { ...row, position, at }) : updateRow(HeldRow, row),
    ...(gate ? [check(event, gate.lane, position)] : []),
  ];
}
