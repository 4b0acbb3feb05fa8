import { Refusal } from '@playbus/contracts';
import { keysOf, type Outcome, SESSION_OVER, unmetOf, unmetProblems } from './outcome';
import { isOver, type Standing } from './state';

export function checkClosable(standing: Standing): Refusal | undefined {
  if (!standing.hasSteps) return isOver(standing) ? SESSION_OVER : undefined;
  const message = 'This session ends with its steps. To stop it, cancel its run.';
  return new Refusal('conflict', 'session_has_steps', message);
}

export function close(
  standing: Standing,
  { summary, reason: given }: { summary?: string; reason?: string },
): Outcome | Refusal {
  const { plan, work } = standing;
  const refusal = checkClosable(standing);
  if (refusal) return refusal;
  const reason = given?.trim() || undefined;
  const unmet = unmetOf(plan.criteria, work);
  const advice = 'To close the session anyway, give a reason.';
  if (!reason && unmet.length > 0) {
    const message = `These required criteria have not passed: ${keysOf(unmet).join(', ')}. ${advice}`;
    return new Refusal('conflict', 'criteria_unmet', message, unmetProblems(unmet, work));
  }
  if (!reason && work.gate) {
    const message = `The gate of the stage "${work.gate.toStage}" waits for a person. ${advice}`;
    return new Refusal('conflict', 'gate_pending', message);
  }
  return { events: [{ type: 'close_decided', summary, reason, unmet: keysOf(unmet) }] };
}
