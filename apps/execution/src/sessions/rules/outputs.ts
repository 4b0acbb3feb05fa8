import { Refusal, type Session, type SessionOutput } from '@playbus/contracts';
import { type Outcome, SESSION_OVER, unknownKey } from './outcome';
import { isOver, type Standing } from './state';

const MAX_OUTPUTS = 1000;

function nameOf({ kind, label }: SessionOutput): string {
  return `${kind}\n${label}`;
}

/** Those that the playbook expects, and then those that were added. */
export function outputsOf({ plan, work }: Standing): Session['expectedOutputs'] {
  const all = new Map<string, Session['expectedOutputs'][number]>();
  for (const output of plan.outputs) all.set(nameOf(output), { ...output, status: 'pending' });
  for (const output of work.doneOutputs) all.set(nameOf(output), { ...output, status: 'done' });
  return [...all.values()];
}

export function addOutput(standing: Standing, output: SessionOutput): Outcome | Refusal {
  const { doneOutputs } = standing.work;
  if (isOver(standing)) return SESSION_OVER;
  if (doneOutputs.some((done) => nameOf(done) === nameOf(output))) return { events: [] };
  if (doneOutputs.length < MAX_OUTPUTS) return { events: [{ type: 'output_done', output }] };
  return new Refusal('too_large', 'too_many_outputs', `A session holds ${MAX_OUTPUTS} outputs.`);
}

/** `key` is a label, or a kind that only one expected output has. */
export function completeOutput(standing: Standing, key: string): Outcome | Refusal {
  const { outputs } = standing.plan;
  const ofKind = outputs.filter(({ kind }) => kind === key);
  const output = outputs.find(({ label }) => label === key) ?? (ofKind.length === 1 && ofKind[0]);
  if (output) return addOutput(standing, output);
  const labels = outputs.map(({ label }) => label);
  return unknownKey('outcomeKey', 'output', key, labels);
}
