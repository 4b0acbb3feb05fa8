import type { Criterion, GradedCriterion, Session, SessionSummary } from '@playbus/contracts';
import { keysOf, unmetOf } from './outcome';
import { outputsOf } from './outputs';
import { isOver, type Standing } from './state';

/** Says why Playbus cannot grade a criterion by itself, if it cannot. */
type Obstacle = (criterion: Criterion) => string | undefined;

function awaitedBy({ check }: Criterion): string {
  if (check.kind === 'human') return "It waits for a person's grade.";
  if (check.kind === 'evidence') return `It waits for the evidence "${check.evidenceKey}".`;
  return 'It has not been evaluated.';
}

export function showSession(
  summary: SessionSummary,
  standing: Standing,
  obstacle: Obstacle,
): Omit<Session, 'waitsFor'> {
  const { plan, work } = standing;
  const criteria = plan.criteria.map((criterion): GradedCriterion => {
    const grade = work.grades.get(criterion.key);
    if (grade && grade.passed !== null)
      return { ...criterion, status: grade.passed ? 'passed' : 'failed', grade, waitsFor: null };
    const waitsFor = obstacle(criterion) ?? grade?.reason ?? awaitedBy(criterion);
    return { ...criterion, status: 'ungraded', grade: null, waitsFor };
  });
  const gate = isOver(standing) ? undefined : work.gate;
  return {
    ...summary,
    currentStage: work.stage,
    hasSteps: standing.hasSteps,
    stages: plan.stages,
    gate: gate ? { toStage: gate.toStage, proposalId: gate.proposalId } : null,
    criteria,
    unmetCriteria: keysOf(unmetOf(plan.criteria, work)),
    expectedOutputs: outputsOf(standing),
    closeReason: work.closing?.reason ?? null,
  };
}
