import type { PlaybusClient } from '@playbus/client';
import type { JsonObject, Run } from '@playbus/contracts';
import { eventually } from '../../e2e/harness/eventually';

/** Gets a workspace of its own, and throws to say what is wrong. */
export type Task = (client: PlaybusClient) => Promise<void>;

/** A model on a laptop may take minutes for a few turns. */
const PATIENCE_MS = 300_000;

export async function applyText(client: PlaybusClient, source: string): Promise<void> {
  const { problems } = await client.apply([{ source }]);
  const error = problems.find(({ severity }) => severity === 'error');
  if (error) throw new Error(`The task's own playbook is invalid: ${error.message}`);
}

/** Runs a playbook until it ends, or waits for a person. */
export async function play(
  client: PlaybusClient,
  playbook: string,
  params?: JsonObject,
  expected: Run['status'] = 'completed',
): Promise<Run> {
  const { id } = (await client.playbooks.run(playbook, { params })).run;
  const isBusy = ({ status }: Run): boolean => status === 'running' || status === 'waiting';
  await eventually(async () => !isBusy(await client.runs.get(id)), PATIENCE_MS);
  const run = await client.runs.get(id);
  if (run.status !== expected) throw new Error(`The run is ${run.status}. ${run.error ?? ''}`);
  return run;
}
