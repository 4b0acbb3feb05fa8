import {
  type Change,
  deleteRow,
  insertRow,
  jsonBytes,
  type Projection,
  type Table,
  updateRow,
} from '@playbus/event-store';
import { notBefore, type Noun, streamOf, type Transition, type Versioned } from '@playbus/records';
import { Column, PrimaryColumn } from 'typeorm';

export abstract class RecordRow {
  @PrimaryColumn('uuid') workspaceId!: string;
  @PrimaryColumn('text') id!: string;
  @Column('timestamptz') createdAt!: Date;
  @Column('timestamptz') updatedAt!: Date;
  /** Its size as JSON, so that a query can bound its answer without reading it. */
  @Column('integer') bytes!: number;
}

/**
 * Keeps a record's present state in one table and each state that has ended in another, which has
 * the same columns and `endedAt`. A creation thus writes one row, and queries of the present never
 * wade through the past. `derive` gives the columns that the state itself lacks.
 */
export function keepVersions<State extends Versioned>(
  noun: Noun,
  present: Table,
  past: Table,
  derive: (state: State) => object = (): object => ({}),
): Projection {
  const prefix = streamOf(noun, '');
  const toRow = (state: State): object => ({
    ...state,
    ...derive(state),
    bytes: jsonBytes(state),
  });
  return ({ stream, time, detail }): Change[] => {
    if (!stream.startsWith(prefix)) return [];
    const { before, after } = detail as Transition<State>;
    if (!before) return [insertRow(present, toRow(after as State))];
    return [
      insertRow(past, { ...toRow(before), endedAt: notBefore(before, time) }),
      after
        ? updateRow(present, toRow(after))
        : deleteRow(present, { workspaceId: before.workspaceId, id: before.id }),
    ];
  };
}
