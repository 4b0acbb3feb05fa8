import type { Gate, RunStatus, SimulatedCall } from '@playbus/contracts';
import type { Rehearsal } from '@playbus/flow';
import type { LoadedRun } from '../../driver/run-loader';

/** A run on the virtual clock. Its `machine` only reads the state that `rehearsal` moves. */
export interface SimulatedRun extends LoadedRun {
  /** Absent for a playbook that has only a goal. */
  rehearsal?: Rehearsal;
  parent?: SimulatedRun;
  /** It, or what set it off, has been given a made-up result. */
  mocked: boolean;
  /** By the loop item that made them, or the run itself. */
  calls?: WeakMap<object, SimulatedCall[]>;
  /** What each approved gate showed, until the next step has used it. */
  gates?: Map<string, Gate['next']>;
  wakeAt?: number;
  ended?: RunStatus;
  /** What is to be let go when it ends. */
  onEnd: (() => void)[];
}
