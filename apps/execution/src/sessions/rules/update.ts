import { Refusal, type SessionUpdate } from '@playbus/contracts';
import type { Outcome } from './outcome';
import { addOutput, completeOutput } from './outputs';
import { move } from './stages';
import type { PendingGate, Standing } from './state';

/** Makes all of the changes, or none. */
export function update(
  standing: Standing,
  { currentStage: toStage, addOutput: output, outcomeKey }: SessionUpdate,
  asker: Omit<PendingGate, 'toStage'>,
): Outcome | Refusal {
  const parts = [
    output && addOutput(standing, output),
    outcomeKey === undefined ? undefined : completeOutput(standing, outcomeKey),
    toStage === undefined ? undefined : move(standing, { ...asker, toStage }),
  ];
  let all: Outcome = { events: [] };
  for (const part of parts) {
    if (part instanceof Refusal) return part;
    if (part) all = { ...all, ...part, events: [...all.events, ...part.events] };
  }
  return all;
}
