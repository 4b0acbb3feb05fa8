import { type Criterion, Refusal, type Stage } from '@playbus/contracts';
import { keysOf, type Outcome, SESSION_OVER, unknownKey, unmetOf, unmetProblems } from './outcome';
import { isOver, type PendingGate, type Standing, type WorkEvent } from './state';

/** The other categories set the work aside, which no earlier gate stands in the way of. */
function isOnTheWay({ category }: Stage): boolean {
  return category === 'planned' || category === 'started' || category === 'completed';
}

function stagesBefore({ plan: { stages } }: Standing, stage: Stage): Stage[] {
  return stages.slice(0, stages.indexOf(stage));
}

function findStage({ plan }: Standing, key: string | undefined): Stage | undefined {
  return plan.stages.find((stage) => stage.key === key);
}

/**
 * What a `check` gate looks at: the criteria of the stage being left. Those of earlier stages that
 * the session has been in count too, or a detour through any other stage would open the gate.
 */
export function checkedOnEntry(standing: Standing, key: string | undefined): Criterion[] {
  const { plan, work } = standing;
  const stage = findStage(standing, key);
  if (stage?.gate?.kind !== 'check' || stage.key === work.stage) return [];
  const earlier = keysOf(stagesBefore(standing, stage)).filter((one) => work.visited.includes(one));
  const left = new Set([work.stage, ...earlier]);
  return plan.criteria.filter(({ stageKey }) => stageKey !== undefined && left.has(stageKey));
}

function enter({ work }: Standing, to: string | undefined, why?: string): WorkEvent[] {
  return to === undefined || to === work.stage
    ? []
    : [{ type: 'stage_changed', from: work.stage, to, why }];
}

/** An earlier gate that the session would pass by on its way to a stage. */
function jumpedOver(standing: Standing, stage: Stage): Stage | undefined {
  if (!isOnTheWay(stage)) return undefined;
  return stagesBefore(standing, stage).find(
    (earlier) =>
      earlier.gate && isOnTheWay(earlier) && !standing.work.visited.includes(earlier.key),
  );
}

/** `gate` is the one to open if the stage needs a person. */
export function move(standing: Standing, gate: PendingGate): Outcome | Refusal {
  const { plan, work } = standing;
  const { toStage, proposalId, waiter } = gate;
  const stage = findStage(standing, toStage);
  if (!stage) return unknownKey('currentStage', 'stage', toStage, keysOf(plan.stages));
  if (isOver(standing)) return SESSION_OVER;
  if (toStage === work.stage) return { events: [] };
  if (work.gate) {
    if (work.gate.toStage === toStage && !waiter)
      return { events: [], proposalId: work.gate.proposalId };
    const message = `The gate of the stage "${work.gate.toStage}" waits for a person, as the proposal ${work.gate.proposalId}. Have that decided first.`;
    return new Refusal('conflict', 'gate_pending', message);
  }
  const jumped = jumpedOver(standing, stage);
  if (jumped) {
    const message = `The stage "${jumped.key}" has a gate and comes before "${toStage}". Move there first.`;
    return new Refusal('conflict', 'gate_skipped', message);
  }
  if (stage.gate && stage.gate.kind !== 'check')
    return { events: [{ type: 'gate_opened', gate }], proposalId, awaited: waiter !== undefined };
  const unmet = unmetOf(checkedOnEntry(standing, toStage), work);
  if (unmet.length === 0) return { events: enter(standing, toStage), toStage };
  const why = `The gate of the stage "${toStage}" needs these criteria to pass: ${keysOf(unmet).join(', ')}.`;
  const fallback = stage.onFail?.toStage;
  if (fallback === undefined || fallback === work.stage)
    return new Refusal('conflict', 'gate_failed', why, unmetProblems(unmet, work));
  return { events: enter(standing, fallback, why), toStage: fallback, sentBack: why };
}

/** A person has approved an action of the session's run, which the next stage may be awaiting. */
export function passAwaited(standing: Standing, verb: string): Outcome {
  const { plan, work } = standing;
  const next = plan.stages[plan.stages.findIndex(({ key }) => key === work.stage) + 1];
  if (next?.gate?.proposalType !== verb || work.gate || isOver(standing)) return { events: [] };
  if (jumpedOver(standing, next)) return { events: [] };
  const why = `A proposal for ${verb} was approved.`;
  return { events: enter(standing, next.key, why), toStage: next.key };
}

export interface GateDecision {
  proposalId: string;
  status: 'approved' | 'rejected' | 'expired' | 'withdrawn';
  by?: string;
  note?: string;
}

export function decideGate(
  standing: Standing,
  { proposalId, status, by, note }: GateDecision,
): Outcome {
  const { gate } = standing.work;
  // Decisions are delivered at least once.
  if (gate?.proposalId !== proposalId) return { events: [] };
  const decided: WorkEvent = { type: 'gate_decided', gate, outcome: status, by, note };
  if (isOver(standing) || status === 'withdrawn') return { events: [decided] };
  const to =
    status === 'approved' ? gate.toStage : findStage(standing, gate.toStage)?.onFail?.toStage;
  const why = `The gate of the stage "${gate.toStage}" was ${status}.`;
  return { events: [decided, ...enter(standing, to, why)] };
}
