// A step with a transcript has many effects in a row. Each round of it has a key of its own, so it
// has its own action and its own retries, and hears nothing that was meant for an earlier round.
import type { Noted } from './events';
import type { Execution, RunState } from './state';

const ROUND = /(#r\d+)?$/;

export function nextRound(state: RunState, execution: Execution, { entries }: Noted): void {
  const { frame, nodeId } = execution;
  const transcript = (execution.transcript ??= [...(frame.transcripts?.get(nodeId) ?? [])]);
  frame.transcripts?.delete(nodeId);
  transcript.push(...entries);
  state.pending.delete(execution.key);
  execution.key = execution.key.replace(ROUND, `#r${transcript.length}`);
  execution.phase = 'wait';
  execution.attempts = 0;
  execution.recoveries = 0;
  execution.approval = undefined;
  state.pending.set(execution.key, execution);
}
