import {
  isFinished,
  isJsonObject,
  type Json,
  type JsonObject,
  type Question,
  type RunStep,
} from '@playbus/contracts';
import {
  advance,
  type Effect,
  evolve,
  type Flow,
  initialState,
  lastOutput,
  openQuestions,
  partialAnswer,
  progress,
  type RunEvent,
  type RunInput,
  type RunProgress,
  type RunState,
  runVariables,
  stepRecords,
} from '@playbus/flow';
import type { RunHeader } from '../runs/run-record';

export interface Advance {
  events: unknown[];
  effects: Effect[];
}

/** A run's state in memory, and the rules that move it. */
export interface Machine {
  /** Decides, and folds its own events in. */
  advance(input: RunInput): Advance;
  fold(event: unknown): void;
  progress(): RunProgress;
  variables(): JsonObject;
  lastOutput(): Json;
  steps(events: unknown[]): RunStep[];
  /** Whether it can have questions at all. */
  readonly asks?: boolean;
  /** Whether one of its steps has ever waited for an outside agent. */
  readonly offersWork?: boolean;
  questions(): Question[];
  partialAnswer(questionId: string): JsonObject | undefined;
}

export class FlowMachine implements Machine {
  constructor(
    private readonly flow: Flow,
    private state: RunState,
  ) {}

  static starting(flow: Flow, { start }: RunHeader): FlowMachine {
    return new FlowMachine(flow, initialState(flow, start));
  }

  advance(input: RunInput): Advance {
    return advance(this.flow, this.state, input, Date.now);
  }

  fold(event: unknown): void {
    this.state = evolve(this.flow, this.state, event as RunEvent);
  }

  progress(): RunProgress {
    return progress(this.state);
  }

  variables(): JsonObject {
    return runVariables(this.state);
  }

  lastOutput(): Json {
    return lastOutput(this.state);
  }

  steps(events: unknown[]): RunStep[] {
    return stepRecords(this.flow, events as RunEvent[]);
  }

  get asks(): boolean | undefined {
    return this.flow.asks;
  }

  get offersWork(): boolean {
    return this.state.work !== undefined;
  }

  questions(): Question[] {
    return openQuestions(this.state);
  }

  partialAnswer(questionId: string): JsonObject | undefined {
    return partialAnswer(this.state, questionId);
  }
}

type Standing = NonNullable<RunHeader['flowless']>;

/** A run without steps. If it waits, a signal completes it, with the signal's text as its message. */
export class FlowlessMachine implements Machine {
  constructor(
    private standing: Standing,
    private readonly header: RunHeader,
  ) {}

  advance(input: RunInput): Advance {
    const next = isFinished(this.standing.status) ? undefined : ending(input);
    if (next) this.fold(next);
    return { events: next ? [next] : [], effects: [] };
  }

  fold(event: unknown): void {
    this.standing = event as Standing;
  }

  progress(): RunProgress {
    return { inFlight: 0, stepsCompleted: 0, stepsFailed: 0, ...this.standing };
  }

  variables(): JsonObject {
    return this.header.start.variables ?? {};
  }

  lastOutput(): Json {
    return null;
  }

  steps(): RunStep[] {
    return [];
  }

  questions(): Question[] {
    return [];
  }

  partialAnswer(): undefined {
    return undefined;
  }
}

function ending(input: RunInput): Standing | undefined {
  if (input.type === 'cancel') return { status: 'cancelled', message: input.message };
  if (input.type !== 'signal') return undefined;
  // The one report that comes this way: a result closes the session instead.
  if (isJsonObject(input.value)) return { status: 'failed', error: input.value.failure as string };
  return {
    status: 'completed',
    message: typeof input.value === 'string' ? input.value : undefined,
  };
}
