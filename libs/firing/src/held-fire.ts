// A fire under flow control logs one event on its stream as it arrives, and one for each gate.
import {
  type ActiveTrigger,
  type LoggedEvent,
  type NewEvent,
  type QueuedRetry,
  RUN_REQUESTED,
  type RunRequest,
} from '@playbus/contracts';
import { jsonBytes } from '@playbus/event-store';
import { fireStream, toFire } from './fire';
import { type Gate, gatesFor, KeyFailure } from './gate';

export const FIRE_HELD = 'playbus.fire.held';

export interface Hold {
  /** Those still to pass. It waits at the first. */
  gates: Gate[];
  /** Its event's place in the log; 0 for a tick. */
  position: number;
  /** The size of its event or, after a debounce, of all that it has gathered. */
  bytes: number;
  /** The run that a debounce gave its event to, if that is another. */
  joined?: string;
}

export interface HeldFire extends RunRequest {
  hold: Hold;
  /** Set once it has a place under a concurrency limit, which it keeps until its run ends. */
  placed?: boolean;
}

/** Execution hears of a fire twice at most: when it begins to wait, and when it is through. */
function record(fire: HeldFire, version: number): NewEvent<HeldFire> {
  const { gates } = fire.hold;
  const [next] = gates;
  const key = { stream: fireStream(fire.runId), version };
  const request = (deferral: RunRequest['deferral']): NewEvent<HeldFire> => ({
    ...key,
    type: RUN_REQUESTED,
    detail: { ...fire, deferral },
    deliverTo: ['execution'],
  });
  if (!next) return request(fire.deferral && { ...fire.deferral, over: true });
  if (fire.deferral || next.kind === 'debounce' || next.excess === 'skip')
    return { ...key, type: FIRE_HELD, detail: fire };
  const reasons = gates.map(({ reason }) => reason).join(' ');
  return request({ reason: `It waits for its turn. ${reasons}`, over: false });
}

/** The one way in: the first event of a fire, whether or not its trigger has flow control. */
export function submit(
  request: RunRequest,
  trigger: ActiveTrigger,
  position: number,
): NewEvent<RunRequest> {
  if (request.stoppedBy || !(trigger.control || trigger.schedule)) return toFire(request);
  const gates = gatesFor(trigger, request);
  if (gates instanceof KeyFailure) return toFire({ ...request, failure: gates.message });
  if (gates.length === 0) return toFire(request);
  const queue = gates.find(({ kind }) => kind === 'concurrency')?.lane;
  const bytes = jsonBytes(request.payload);
  return record({ ...request, queue, hold: { gates, position, bytes } }, 1);
}

/** A retry goes to the back of the line of its run's concurrency limit, and of no other. */
export function resubmit(
  { target, chain, queue, hold }: HeldFire,
  retry: QueuedRetry,
  { position, time }: Pick<LoggedEvent, 'position' | 'time'>,
): NewEvent<HeldFire> {
  const gates = hold.gates.flatMap((gate): Gate[] =>
    gate.kind === 'concurrency' ? [{ ...gate, excess: 'defer' }] : [],
  );
  const request = {
    runId: retry.ticket,
    target,
    chain,
    queue,
    retry,
    payload: { timestamp: time },
  };
  const deferral = { reason: 'It is a retry.', over: false };
  return record({ ...request, deferral, hold: { gates, position, bytes: 0 } }, 1);
}

/** `version` is the last of the fire's stream, here and below. */
export function pass(fire: HeldFire, version: number): NewEvent<HeldFire> {
  const [passed, ...gates] = fire.hold.gates;
  const placed = fire.placed || passed?.kind === 'concurrency';
  return record({ ...fire, placed, hold: { ...fire.hold, gates } }, version + 1);
}

export function skip(fire: HeldFire, version: number): NewEvent<HeldFire> {
  const stoppedBy = fire.hold.gates[0]?.reason;
  return record({ ...fire, stoppedBy, hold: { ...fire.hold, gates: [] } }, version + 1);
}

/** Makes one run of a burst: that of its last event. A debounce is always the first gate. */
export function merge(burst: HeldFire[]): NewEvent<HeldFire>[] {
  const last = burst.at(-1) as HeldFire;
  // Neither the depth of a chain nor an agent's origin may be lost by sharing a run.
  const { chain } = burst.reduce((deepest, fire) =>
    fire.chain.depth >= deepest.chain.depth ? fire : deepest,
  );
  const agentId = burst.find((fire) => fire.agentId)?.agentId;
  const joined = burst.slice(0, -1).map((fire) => ({
    stream: fireStream(fire.runId),
    version: 2,
    type: FIRE_HELD,
    detail: {
      ...fire,
      payload: {},
      record: undefined,
      hold: { ...fire.hold, gates: [], joined: last.runId },
    },
  }));
  const events = burst.map(({ payload }) => payload);
  const hold = { ...last.hold, bytes: burst.reduce((size, fire) => size + fire.hold.bytes, 0) };
  return [...joined, pass({ ...last, chain, agentId, events, hold }, 1)];
}
