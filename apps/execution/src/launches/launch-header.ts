// What a launch fixes about its run, live or simulated.
import type { Actor, Target } from '@playbus/contracts';
import type { Runnable } from '@playbus/flow';
import { handDown } from '@playbus/policy';
import type { Parent, RunHeader } from '../runs/run-record';

/** A child runs with its own owner's rights, narrowed by those that its parent has. */
export function launchedActor(launcher: Actor, target: Target, { guardrails }: Runnable): Actor {
  const startedBy = launcher.startedBy ?? launcher.userId;
  const personal = guardrails?.scope === 'personal';
  return {
    kind: 'run',
    userId: personal ? startedBy : target.ownerId,
    startedBy,
    agentId: launcher.agentId ?? target.agentId,
    privateTo: personal ? startedBy : launcher.privateTo,
  };
}

/** `step` is the one that awaits the child, if any does. */
export function asParent(runId: string, header: RunHeader, step?: string): Parent {
  const { target, parent, guardrails, actor } = header;
  return {
    runId,
    step,
    callers: [...(parent?.callers ?? []), target.id],
    guardrails: handDown(target.id, guardrails),
    shared: actor.privateTo ? undefined : true,
  };
}
