// Drives the interpreter in memory, on a clock of its own. Whoever answers its cues is the world.
import type { Json } from '@playbus/contracts';
import type { StepKind } from '@playbus/steps';
import { advance } from '../interpreter/advance';
import type { RunEvent } from '../interpreter/events';
import { progress } from '../interpreter/progress';
import type { Effect, Outcome, RunInput, RunStart } from '../interpreter/protocol';
import { type Execution, initialState, type RunState } from '../interpreter/state';
import type { Flow } from '../model';

/** What a step needs from outside: an effect's outcome, a decision, an answer or a signal. */
export type Cue = { execution: Execution } & (
  | { type: 'effect'; effect: Effect }
  | { type: 'proposal'; proposalId: string }
  | { type: 'question' }
  | { type: 'wait' }
);

/** An outcome answers an effect. With nothing, the step waits on, until its time is up. */
export type Reply = Outcome | RunInput | undefined;

export class Rehearsal {
  readonly state: RunState;
  readonly events: RunEvent[] = [];
  private readonly cues: Cue[] = [];
  private taken = 0;

  /** Starts the run at `now`. */
  constructor(
    readonly flow: Flow,
    start: RunStart,
    public now: number,
  ) {
    this.state = initialState(flow, start);
    this.send({ type: 'start' });
  }

  /** Time passes only when there is nothing to ask, and no further than `until`. */
  nextCue(until = Infinity): Cue | undefined {
    while (!this.state.ended) {
      const cue = this.cues[this.taken];
      if (cue) {
        this.taken += 1;
        if (this.state.pending.has(cue.execution.key)) return cue;
        continue;
      }
      this.cues.length = this.taken = 0;
      const { wakeAt } = progress(this.state);
      if (wakeAt === undefined || wakeAt > until) return undefined;
      this.now = Math.max(this.now, wakeAt);
      this.send({ type: 'tick' });
    }
    return undefined;
  }

  reply(cue: Cue, reply: Reply): void {
    if (!reply) return;
    if ('type' in reply) return this.send(reply);
    const { key: step, attempts: attempt } = cue.execution;
    this.send({ type: 'outcome', step, attempt, outcome: reply });
  }

  send(input: RunInput): void {
    const { state } = this;
    const { events, effects } = advance(this.flow, state, input, () => this.now);
    for (const effect of effects) {
      const execution = state.pending.get(effect.step);
      if (execution) this.cues.push({ type: 'effect', effect, execution });
    }
    for (const event of events) {
      this.events.push(event);
      const cue = cueOf(state, event);
      if (cue) this.cues.push(cue);
    }
  }
}

function cueOf(state: RunState, event: RunEvent): Cue | undefined {
  if (event.type === 'refused') {
    const execution = state.pending.get(event.step);
    return execution && { type: 'question', execution };
  }
  if (event.type !== 'proposed' && event.type !== 'asked' && event.type !== 'waiting')
    return undefined;
  const frame = event.in === undefined ? state.root : state.frames.get(event.in);
  const execution = frame?.steps.get(event.node);
  if (!execution) return undefined;
  if (event.type === 'proposed')
    return { type: 'proposal', proposalId: event.proposalId, execution };
  return { type: event.type === 'asked' ? 'question' : 'wait', execution };
}

/** Takes a run to its end, or to where it waits for what `answer` does not give. */
export function rehearse(run: Rehearsal, answer: (cue: Cue) => Reply, until?: number): void {
  for (let cue = run.nextCue(until); cue; cue = run.nextCue(until)) run.reply(cue, answer(cue));
}

export async function rehearseAsync(
  run: Rehearsal,
  answer: (cue: Cue) => Reply | Promise<Reply>,
  until?: number,
): Promise<void> {
  for (let cue = run.nextCue(until); cue; cue = run.nextCue(until))
    run.reply(cue, await answer(cue));
}

/** What the step's kind says may stand in for the result of its action. */
export function mockResult({ node, input }: Execution): Json {
  return (node?.behaviour as StepKind | undefined)?.mock?.(input) ?? null;
}
