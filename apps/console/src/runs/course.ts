// A run's steps as a timeline's rows, and as they stood at each moment of a replay.
import type { RunStep } from '@playbus/contracts';

/** One pass of a step, with all its items if it is in a loop. A jump back or a Retry makes another. */
export interface Row {
  nodeId: string;
  /** How many loops are around it. */
  depth: number;
  /** Places in the run's steps. */
  places: number[];
  status: RunStep['status'];
  failed: number;
  startMs: number;
  /** Null while it goes on. */
  endMs: number | null;
}

const MOST_TELLING = ['failed', 'waiting', 'running', 'cancelled', 'completed', 'skipped'];

/** A step on a branch that was not taken is recorded, but did not happen. */
export function executed(steps: RunStep[]): RunStep[] {
  return steps.filter(({ status, attempts }) => status !== 'skipped' || attempts > 0);
}

function spotOf({ nodeId, iteration = [] }: Pick<RunStep, 'nodeId' | 'iteration'>): string {
  return `${iteration.join()} ${nodeId}`;
}

/** Without the failures that a Retry or a later pass has run again. */
export function standing(steps: RunStep[]): RunStep[] {
  if (!steps.some(({ status }) => status === 'failed')) return steps;
  const latest = new Map(steps.map((step) => [spotOf(step), step]));
  return steps.filter((step) => step.status !== 'failed' || latest.get(spotOf(step)) === step);
}

export function rowsOf(steps: RunStep[]): Row[] {
  const rows = new Map<string, Row>();
  const passes = new Map<string, number>();
  steps.forEach(({ nodeId, iteration, status, startedAt, durationMs }, place) => {
    const spot = spotOf({ nodeId, iteration });
    const pass = (passes.get(spot) ?? 0) + 1;
    passes.set(spot, pass);
    const key = `${pass} ${iteration?.length} ${nodeId}`;
    const startMs = Date.parse(startedAt);
    const depth = iteration?.length ?? 0;
    const row = rows.get(key) ?? {
      nodeId,
      depth,
      places: [],
      status,
      failed: 0,
      startMs,
      endMs: startMs,
    };
    rows.set(key, row);
    row.places.push(place);
    if (status === 'failed') row.failed += 1;
    if (MOST_TELLING.indexOf(status) < MOST_TELLING.indexOf(row.status)) row.status = status;
    row.endMs =
      durationMs === null || row.endMs === null ? null : Math.max(row.endMs, startMs + durationMs);
  });
  return [...rows.values()];
}

/** The steps up to this place. The loops around it had not ended then. */
export function upTo(steps: RunStep[], place: number): RunStep[] {
  const past = steps.slice(0, place + 1);
  const { iteration = [], startedAt = '' } = past.at(-1) ?? {};
  for (let depth = 0; depth <= iteration.length; depth += 1) {
    const at = past.findLastIndex(
      (step) => step.kind === 'loop' && (step.iteration?.length ?? 0) === depth,
    );
    const loop = past[at];
    const lasted =
      loop && Date.parse(loop.startedAt) + (loop.durationMs ?? Infinity) >= Date.parse(startedAt);
    const isAround =
      depth < iteration.length ? lasted : at === place && steps[place + 1]?.iteration;
    if (loop && isAround) past[at] = { ...loop, status: 'running', output: null };
  }
  return past;
}

/** Where to look first: at what failed, or else at what the run waits for. -1 if there is none. */
export function placeOfInterest(steps: RunStep[], runStatus: string): number {
  if (runStatus === 'completed') return -1;
  const failed = standing(steps).findLast(
    ({ status, kind }) => status === 'failed' && kind !== 'loop',
  );
  return failed ? steps.indexOf(failed) : steps.findIndex(({ status }) => status === 'waiting');
}
