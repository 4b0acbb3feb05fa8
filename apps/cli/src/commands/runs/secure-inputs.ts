import { eachItem, type PlaybusClient } from '@playbus/client';
import type { Definition } from '@playbus/contracts';
import { parameters } from '../definitions/describe';

function hasSecureInput(definition: Definition): boolean {
  return parameters(definition).some(({ secure }) => secure);
}

export async function takesSecureValues(client: PlaybusClient, runIds: string[]): Promise<boolean> {
  for (const runId of new Set(runIds)) {
    const { playbookId, automationId } = await client.runs.get(runId);
    const routes = playbookId ? client.playbooks : client.automations;
    if (hasSecureInput(await routes.get((playbookId ?? automationId) as string))) return true;
  }
  return false;
}

/** A chat may have been meant to start any of them. */
export async function anyPlaybookIsSecure({ playbooks }: PlaybusClient): Promise<boolean> {
  for await (const playbook of eachItem(playbooks.list)) if (hasSecureInput(playbook)) return true;
  return false;
}
