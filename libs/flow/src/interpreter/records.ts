import { isJsonObject, type Json, type RunStep, tokensOf } from '@playbus/contracts';
import { maskedInput } from '@playbus/steps';
import type { Flow } from '../model';
import type { RunEvent, StepEvent } from './events';
import { evolve } from './evolve';
import { type Execution, executionOf, type Frame, frameOf, initialState } from './state';

/** Beyond this, a loop's record leaves out `results`: each has a record of its own anyway. */
const MAX_SHOWN_RESULTS = 1000;

/** Every step that was executed, in order. Outside loops, untaken ones are there as `skipped`. */
export function stepRecords(flow: Flow, events: readonly RunEvent[]): RunStep[] {
  const state = initialState(flow, { trigger: {} });
  const records = new Set<RunStep>();
  const open = new Map<Execution, RunStep>();
  const bypassed = new Map<string, RunStep>();
  for (const event of events) {
    evolve(flow, state, event);
    if (event.type === 'ended' && event.status !== 'failed') {
      for (const [execution, record] of open) close(record, execution, 'cancelled', event.at);
    }
    if (!('node' in event) || event.type === 'entered' || event.type === 'approved') continue;
    const execution = executionOf(frameOf(state, event.in), event.node);
    if (event.type === 'bypassed' && event.in !== undefined) continue;
    // An implicit loop is shown by the steps inside it, unless it has none to show.
    if (execution.node?.implicit && event.type !== 'bypassed' && !endsAtOnce(event)) continue;
    const record = open.get(execution) ?? newRecord(execution);
    if (event.in === undefined) {
      // A later pass, or a Retry, has the last word on whether a step was skipped.
      records.delete(bypassed.get(execution.key) as RunStep);
      if (event.type === 'bypassed') bypassed.set(execution.key, record);
    }
    records.add(record);
    if (event.type === 'bypassed') continue;
    update(record, execution, event);
    if (record.durationMs === null) open.set(execution, record);
    else open.delete(execution);
  }
  return [...records];
}

function endsAtOnce({ type, input }: StepEvent): boolean {
  return input !== undefined && type !== 'looping';
}

function newRecord({ nodeId, node, frame, startedAt }: Execution): RunStep {
  return {
    nodeId,
    kind: node?.behaviour.type ?? 'removed',
    ...(frame.parent && { iteration: iterationOf(frame) }),
    status: 'skipped',
    input: null,
    output: null,
    error: null,
    attempts: 0,
    startedAt: new Date(startedAt).toISOString(),
    durationMs: null,
  };
}

function iterationOf({ parent, index }: Frame): number[] {
  return parent ? [...iterationOf(parent.frame), index] : [];
}

function update(record: RunStep, execution: Execution, event: StepEvent): void {
  if (event.input) record.input = maskedInput(event.input);
  record.attempts = Math.max(execution.attempts, 1);
  record.error = event.type === 'failed' || event.type === 'postponed' ? event.message : null;
  if (event.type === 'noted') {
    (record.transcript ??= []).push(...event.entries);
    record.usage = tokensOf(record.transcript);
  }
  if (event.type === 'proposed') record.proposalId = event.proposalId;
  if (event.type === 'failed' && event.excused) {
    record.output = execution.output ?? null;
    return close(record, execution, 'skipped', event.at);
  }
  if (event.type === 'failed') return close(record, execution, 'failed', event.at);
  if (event.type !== 'completed') {
    record.status = event.type === 'attempted' || event.type === 'looping' ? 'running' : 'waiting';
    return;
  }
  record.output = event.output ?? shortened(execution.output ?? null);
  close(record, execution, event.skipped ? 'skipped' : 'completed', event.at);
}

function shortened(output: Json): Json {
  if (!isJsonObject(output)) return output;
  const { results, ...summary } = output;
  return Array.isArray(results) && results.length > MAX_SHOWN_RESULTS ? summary : output;
}

function close(
  record: RunStep,
  { startedAt }: Execution,
  status: RunStep['status'],
  at: number,
): void {
  record.status = status;
  record.durationMs = Math.max(at - startedAt, 0);
}
