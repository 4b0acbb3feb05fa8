// A test run is marked before it is launched, so it is never seen without its mark.
import type { RunSummary, TestMark } from '@playbus/contracts';
import { type Change, insertRow, type ProjectedEvent } from '@playbus/event-store';
import { Column, Entity, type EntityManager, In, PrimaryColumn } from 'typeorm';

export const TEST_MARKED = 'playbus.run.marked_as_test';

@Entity('test_runs')
export class TestRunRow {
  @PrimaryColumn('uuid') id!: string;
  @Column('uuid') workspaceId!: string;
}

export function projectTestRun({ type, workspaceId, detail }: ProjectedEvent): Change[] {
  if (type !== TEST_MARKED) return [];
  return [insertRow(TestRunRow, { id: (detail as { id: string }).id, workspaceId })];
}

export async function withTestMarks(
  manager: EntityManager,
  runs: RunSummary[],
): Promise<(RunSummary & TestMark)[]> {
  const rows = await manager.findBy(TestRunRow, { id: In(runs.map(({ id }) => id)) });
  const marked = new Set(rows.map(({ id }) => id));
  return runs.map((run) => (marked.has(run.id) ? { ...run, test: true } : run));
}
