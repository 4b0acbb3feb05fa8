import {
  type Json,
  type JsonObject,
  parseJson,
  Refusal,
  type RunStep,
  stringifyJson,
} from '@playbus/contracts';
import { type Advance, advance } from '../interpreter/advance';
import type { RunEvent } from '../interpreter/events';
import { evolve } from '../interpreter/evolve';
import { progress } from '../interpreter/progress';
import type { Effect, Outcome, RunInput, RunProgress, RunStart } from '../interpreter/protocol';
import { stepRecords } from '../interpreter/records';
import { retryRun } from '../interpreter/retry';
import { initialState, type RunState } from '../interpreter/state';
import type { Flow } from '../model';

export type World = (effect: Effect) => Outcome;

export const EPOCH = Date.parse('2027-03-01T09:00:00Z');

export function ok(result: Json = { status: 200, headers: {}, body: {} }): Outcome {
  return { status: 'done', result };
}

export function broken(message = 'HTTP 400', more: JsonObject = {}): Outcome {
  return { status: 'failed', error: { code: 'http_status', message }, ...more };
}

export function pathOf({ args }: Effect): string {
  return `${args.url as string}`.replace('https://api.test/', '');
}

/** Drives a run on a clock of its own. Its events go through JSON, as they do in the log. */
export class TestRun {
  now = EPOCH;
  state: RunState;
  events: RunEvent[] = [];
  /** Every effect that was asked for, and those of them that have no outcome yet. */
  readonly asked: Effect[] = [];
  open: Effect[] = [];
  readonly start: RunStart;

  constructor(
    public flow: Flow,
    payload: JsonObject = {},
    start: Partial<RunStart> = {},
  ) {
    this.start = { trigger: { payload }, ...start };
    this.state = initialState(flow, this.start);
    this.send({ type: 'start' });
  }

  get progress(): RunProgress {
    return progress(this.state);
  }

  get records(): RunStep[] {
    return stepRecords(this.flow, this.events);
  }

  get paths(): string[] {
    return this.asked.filter(({ args }) => 'url' in args).map(pathOf);
  }

  output(nodeId: string): Json | undefined {
    return this.records.findLast((record) => record.nodeId === nodeId)?.output;
  }

  send(input: RunInput): this {
    return this.take(advance(this.flow, this.state, input, () => this.now));
  }

  answer(effect: Effect, outcome: Outcome): this {
    this.open.splice(this.open.indexOf(effect), 1);
    return this.send({ type: 'outcome', step: effect.step, attempt: effect.attempt, outcome });
  }

  /** Answers effects until there are none. No time passes. */
  settle(world: World = (): Outcome => ok()): this {
    for (let effect = this.open[0]; effect; effect = this.open[0])
      this.answer(effect, world(effect));
    return this;
  }

  /** Also lets time pass, for as long as the run has a timer. */
  finish(world?: World): this {
    for (;;) {
      const { wakeAt } = this.settle(world).progress;
      if (wakeAt === undefined) return this;
      this.tick(Math.max(wakeAt - this.now, 0));
    }
  }

  tick(milliseconds: number): this {
    this.now += milliseconds;
    return this.send({ type: 'tick' });
  }

  /** As after a crash: all that is left is the first `kept` events. */
  restart(kept = this.events.length): this {
    this.events = this.events.slice(0, kept);
    this.state = this.events.reduce(
      (state, event) => evolve(this.flow, state, event),
      initialState(this.flow, this.start),
    );
    this.open = [];
    return this.send({ type: 'recover' });
  }

  retry(flow = this.flow): Refusal | undefined {
    const retried = retryRun(this, flow, () => this.now);
    if (retried instanceof Refusal) return retried;
    this.flow = flow;
    this.state = retried.state;
    this.take(retried);
    return undefined;
  }

  private take({ events, effects }: Advance): this {
    for (const event of events)
      this.events.push(parseJson(stringifyJson(event)) as unknown as RunEvent);
    this.asked.push(...effects);
    this.open.push(...effects);
    return this;
  }
}
