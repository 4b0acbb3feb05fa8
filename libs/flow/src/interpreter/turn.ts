import type { Flow } from '../model';
import type { RunEvent } from './events';
import { evolve } from './evolve';
import type { Effect } from './protocol';
import type { RunState } from './state';
import { noteEndedWork } from './work';

/** About a tenth of a second of pure steps. After that, other runs get the worker's thread. */
const EVENTS_PER_TURN = 50_000;

/** What one input leads to. Each event is folded in as it is recorded. */
export class Turn {
  readonly events: RunEvent[] = [];
  readonly effects: Effect[] = [];

  constructor(
    readonly flow: Flow,
    readonly state: RunState,
    readonly now: number,
  ) {}

  record(event: RunEvent): void {
    if (this.state.work?.size) noteEndedWork(this.state, event);
    this.events.push(event);
    evolve(this.flow, this.state, event);
  }

  /** Ask only when there is work to do: a "no" pauses the run until the next tick. */
  mayGoOn(): boolean {
    if (this.events.length < EVENTS_PER_TURN) return true;
    if (!this.halted) this.record({ type: 'paused', at: this.now });
    return false;
  }

  get halted(): boolean {
    return this.state.ending !== undefined || this.events.at(-1)?.type === 'paused';
  }
}
