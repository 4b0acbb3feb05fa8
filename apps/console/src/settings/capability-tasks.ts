import { PlaybusError } from '@playbus/client';
import type { CatalogueEntry, Definition, VerbInfo } from '@playbus/contracts';
import { client } from '../session/client';
import { task, type Task } from '../tasks/task';
import { inWords } from '../ui/in-words';

export const CAPABILITY_TOPICS = ['definitions', 'capability_states'];

const EXAMPLE = `kind: capability
name: tides
baseUrl: https://api.tides.example
verbs:
  - name: next_tide
    description: Say when the water is next high at a harbour.
    pathTemplate: /harbours/{{ harbour }}/next
    parameters: { harbour: string }
`;

export const capabilityPath = ({ id }: { id: string | null }): string =>
  `/settings/capabilities/${id}`;

/** Installing under a name that is taken would replace that capability. */
async function refuseTaken(name: string): Promise<void> {
  const found = await client.capabilities.get(name).catch((error: unknown) => {
    if (!(error instanceof PlaybusError && error.status === 404)) throw error;
  });
  if (found && found.status !== 'archived')
    throw new Error(`There is already a capability "${name}". Choose another name.`);
}

export function install({ key, description, params }: CatalogueEntry): Task {
  return task<Record<string, string> & { name: string }, Definition>({
    label: 'Install',
    title: `Install ${key}`,
    note: `${description} Its verbs stay off until you enable them.`,
    initial: { name: key },
    fields: [
      { name: 'name', label: 'Name', required: true },
      ...Object.entries(params).map(([name, words]) => ({
        name,
        label: inWords(name),
        description: words,
        required: true,
      })),
    ],
    perform: async (given) => {
      await refuseTaken(given.name);
      return client.capabilities.apply({ templateKey: key, params: given });
    },
    refresh: CAPABILITY_TOPICS,
    leadsTo: capabilityPath,
  });
}

/** The text that it was applied from, comments and all, or else its document as YAML. */
export async function readSource({ id, version }: Definition): Promise<string> {
  const { source, document } = await client.documents('capabilities').version(id, version);
  return source ?? (await import('yaml')).stringify({ kind: 'capability', ...document });
}

export function declare(existing?: Definition, text = EXAMPLE): Task {
  return task({
    label: existing ? 'Edit' : 'Declare your own',
    title: existing ? `Edit ${existing.name}` : 'Declare a capability',
    action: 'Save',
    note: 'HTTP calls, or an MCP server. A verb that is new or changed is off until you enable it.',
    initial: { source: text },
    fields: [{ name: 'source', label: 'YAML', type: 'code', required: true }],
    perform: async ({ source }) => {
      // A text that has no name of its own takes the file's.
      const files = [{ source, name: existing && `${existing.name}.yaml` }];
      const { results, problems } = await client.apply(files, { dryRun: true });
      const fault = problems.find(({ severity }) => severity === 'error');
      if (fault)
        throw new PlaybusError(
          'invalid_definition',
          `Line ${fault.line ?? 1}: ${fault.message}`,
          400,
          problems,
        );
      const [result] = results;
      if (results.length !== 1 || result?.kind !== 'capability')
        throw new Error('Write one definition, with "kind: capability".');
      if (!existing) await refuseTaken(result.name);
      else if (result.id !== existing.id)
        throw new Error('Keep its name. Another would declare a second capability.');
      // Applying takes no version, so this is what notices someone else's save.
      else await client.documents('capabilities').update(existing, {});
      return (await client.apply(files)).results[0] ?? result;
    },
    done: 'Saved.',
    refresh: CAPABILITY_TOPICS,
    leadsTo: capabilityPath,
  });
}

export function switchVerbs(capability: string, verbs: VerbInfo[], on: boolean): Task {
  const names = verbs.map(({ name }) => name);
  const writing = verbs.filter(({ risk }) => risk !== 'read').map(({ name }) => name);
  return {
    label: on ? 'Enable all' : 'Disable all',
    title: writing.length === 1 ? 'Enable a verb that writes?' : 'Enable verbs that write?',
    action: 'Enable',
    note:
      on &&
      writing.length > 0 &&
      `${writing.join(', ')} can change things outside Playbus. Each call waits for approval, unless a gate or a policy rule frees it.`,
    perform: () => client.capabilities[on ? 'enable' : 'disable'](capability, names),
    refresh: CAPABILITY_TOPICS,
  };
}
