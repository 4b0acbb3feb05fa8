// The work done in a session. Its opening and its end belong to its run, and are on that stream.
import type { Grade, Origin, SessionOutput, WorkPlan } from '@playbus/contracts';

export interface PendingGate extends Pick<Origin, 'actor' | 'cause'> {
  toStage: string;
  proposalId: string;
  /** The step of the session's own run that waits for the decision. */
  waiter?: string;
}

export interface Work {
  stage: string | null;
  /** Every stage that it has been in. */
  visited: string[];
  gate?: PendingGate;
  grades: ReadonlyMap<string, Grade>;
  doneOutputs: SessionOutput[];
  /** Its close is decided, whether or not its run has heard. */
  closing?: { reason?: string };
}

export type WorkEvent =
  | { type: 'stage_changed'; from: string | null; to: string; why?: string }
  | { type: 'gate_opened'; gate: PendingGate }
  | { type: 'gate_decided'; gate: PendingGate; outcome: string; by?: string; note?: string }
  | { type: 'criterion_graded'; key: string; grade: Grade }
  | { type: 'output_done'; output: SessionOutput }
  | { type: 'close_decided'; summary?: string; reason?: string; unmet: string[] };

/** All that the rules know. */
export interface Standing {
  plan: WorkPlan;
  work: Work;
  /** Its run has ended. */
  ended: boolean;
  hasSteps: boolean;
}

export function initial({ stages: [first] }: WorkPlan): Work {
  const visited = first ? [first.key] : [];
  return { stage: first?.key ?? null, visited, grades: new Map(), doneOutputs: [] };
}

export function evolve(work: Work, event: WorkEvent): Work {
  switch (event.type) {
    case 'stage_changed':
      return { ...work, stage: event.to, visited: [...new Set([...work.visited, event.to])] };
    case 'gate_opened':
      return { ...work, gate: event.gate };
    case 'gate_decided':
      return { ...work, gate: undefined };
    case 'criterion_graded':
      return { ...work, grades: new Map(work.grades).set(event.key, event.grade) };
    case 'output_done':
      return { ...work, doneOutputs: [...work.doneOutputs, event.output] };
    case 'close_decided':
      return { ...work, closing: { reason: event.reason } };
  }
}

export function isOver({ ended, work }: Standing): boolean {
  return ended || work.closing !== undefined;
}
