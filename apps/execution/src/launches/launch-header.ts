// What a launch fixes about its run, live or simulated.
import type { Moment } from '@playbus/answers';
import type { Actor, JsonObject, RunRequest, Target } from '@playbus/contracts';
import { bindParams, type Runnable } from '@playbus/flow';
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

/** A trigger's run has its owner's rights or, if it is personal, its user's. */
export function firedActor({ target, userId, agentId }: RunRequest, causedBy?: string): Actor {
  return {
    kind: 'run',
    userId: userId ?? target.ownerId,
    agentId: agentId ?? causedBy ?? target.agentId,
    privateTo: userId,
  };
}

/** Synap names the subject among the params. It is one only where the playbook declares it. */
export function withoutSubject(params: JsonObject, { inputs }: Runnable): JsonObject {
  const isSubject = (key: string): boolean =>
    (key === 'entityId' || key === 'subjectId') && !inputs.some(({ name }) => name === key);
  return Object.fromEntries(Object.entries(params).filter(([key]) => !isSubject(key)));
}

/** An automation that is started by hand has a payload, and is given no values. */
export function defaultsOf({ inputs }: Runnable, moment: Moment): JsonObject {
  const optional = inputs.map((input) => ({ ...input, required: false }));
  return bindParams({ inputs: optional }, {}, moment) as JsonObject;
}
