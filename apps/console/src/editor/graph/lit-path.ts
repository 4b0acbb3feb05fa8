import type { RunStep } from '@playbus/contracts';
import type { Arrow } from '../flow/drawing';
import type { Outline } from '../flow/outline';
import { valueAt } from '../source/paths';

/** One execution of a step. Its `output` tells which branch it took. */
export type Visit = Pick<RunStep, 'nodeId' | 'status'> & Partial<Pick<RunStep, 'output'>>;

export type Visits = ReadonlyMap<string, Visit[]>;

/** What a step that ran several times shows. */
export function statusOf(visits: Visit[] = []): Visit['status'] | undefined {
  const shown = ['running', 'waiting', 'failed', 'completed', 'cancelled', 'skipped'] as const;
  return shown.find((status) => visits.some((visit) => visit.status === status));
}

export function isLit({ exit, link, to }: Arrow, outline: Outline, visits: Visits): boolean {
  if (!exit) return visits.size > 0;
  const kind = outline.byId.get(exit.source)?.kind;
  const arrived = !link || visits.has(link.target);
  const own = visits.get(exit.source) ?? [];
  if (kind?.type === 'trigger') return arrived && visits.size > 0;
  if (exit.port === 'body') return arrived && own.length > 0;
  const took = ({ status, output }: Visit): boolean => {
    if (exit.port === 'error') return status === 'failed';
    if (status !== 'completed' && !(status === 'skipped' && to !== 'finish')) return false;
    if (!kind?.handles || exit.port === 'next') return true;
    const result = valueAt(output, ['result']);
    if (kind.type === 'switch') return (valueAt(output, ['matched']) ?? 'default') === exit.port;
    return result === undefined ? link !== undefined : result === (exit.port === 'yes');
  };
  return arrived && own.some(took);
}
