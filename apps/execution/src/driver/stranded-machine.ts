import { isFinished, type Json, type JsonObject, type RunStep } from '@playbus/contracts';
import { questionChanges, type RunEvent, type RunInput, type RunProgress } from '@playbus/flow';
import type { Advance, Machine } from './machine';

/**
 * A run whose version no longer compiles, as when a limit has been lowered. It can be read and
 * cancelled. Any other input throws, and so comes again until the cause is mended.
 */
export class StrandedMachine implements Machine {
  readonly asks = true;

  constructor(
    private standing: RunProgress,
    private readonly reason: string,
    private readonly history: unknown[],
  ) {}

  advance(input: RunInput): Advance {
    if (isFinished(this.standing.status)) return { events: [], effects: [] };
    if (input.type !== 'cancel') throw new Error(this.reason);
    const { opened, closed } = questionChanges(this.history as RunEvent[]);
    const settled = new Set(closed);
    const ended: RunEvent = {
      type: 'ended',
      at: Date.now(),
      status: 'cancelled',
      message: input.message,
      unanswered: opened.map(({ id }) => id).filter((id) => !settled.has(id)),
    };
    const events: RunEvent[] = this.standing.held
      ? [{ type: 'released', at: ended.at }, ended]
      : [ended];
    this.fold(ended);
    return { events, effects: [] };
  }

  fold(event: unknown): void {
    const known = event as RunEvent;
    if (known.type !== 'ended') return;
    this.standing = {
      ...this.standing,
      status: known.status,
      message: known.message,
      held: undefined,
    };
  }

  progress(): RunProgress {
    return this.standing;
  }

  variables(): JsonObject {
    return {};
  }

  lastOutput(): Json {
    return null;
  }

  steps(): RunStep[] {
    return [];
  }

  questions(): [] {
    return [];
  }

  partialAnswer(): undefined {
    return undefined;
  }
}
