import type { Json, PathSegments } from '@playbus/contracts';
import type { Findings } from './context';
import type { DraftStep } from './draft';

const MAX_ID_LENGTH = 200;

/** The id, if it is fit to be one and not yet in `taken`, to which it is then added. */
export function checkStepId(
  written: Json | undefined,
  at: PathSegments,
  taken: Set<string>,
  findings: Findings,
): string | undefined {
  const id = typeof written === 'string' || typeof written === 'number' ? `${written}` : '';
  if (id.trim() === '' || id.length > MAX_ID_LENGTH) {
    findings.error('node_missing_id', at, `"id" must be text of 1 to ${MAX_ID_LENGTH} characters.`);
    return undefined;
  }
  if (taken.has(id)) {
    findings.error(
      'duplicate_node_id',
      at,
      `Another step already has the id "${id}".`,
      'Rename one of them.',
    );
    return undefined;
  }
  taken.add(id);
  return id;
}

/**
 * Names the steps that have no id after their kind: `fetch`, `fetch_2`. Such an id survives a
 * change to the step's arguments, and steps of other kinds being put above it.
 */
export function generateIds(steps: DraftStep[], taken: Set<string>): void {
  const counts = new Map<string, number>();
  for (const step of steps) {
    const { stem } = step;
    if (stem === undefined) continue;
    do {
      const count = (counts.get(stem) ?? 0) + 1;
      counts.set(stem, count);
      step.id = count === 1 ? stem : `${stem}_${count}`;
    } while (taken.has(step.id));
    taken.add(step.id);
  }
}

/** The index that `step3` stands for. */
export function stepNumber(name: string): number | undefined {
  return /^step\d{1,6}$/.test(name) ? Number(name.slice(4)) - 1 : undefined;
}

export function tooManySteps(at: PathSegments, findings: Findings): void {
  const message = `A flow has at most ${findings.context.limits.flowNodes} steps.`;
  findings.error('too_many_steps', at, message, 'Move a part of it into a playbook of its own.');
}
