import { Stack } from '@mantine/core';
import { type JsonObject, stringifyJson } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import type { Runnable } from '../../editor/editing/stored';
import { useClient } from '../../session/client';
import { JsonView } from '../../ui/json-view';
import { Loading } from '../../ui/states';
import { TextDifference } from '../../ui/text-difference';
import { Fields } from '../fields';
import { labelOf, plainText } from './words';

async function compare(
  current: Runnable,
  args: JsonObject,
): Promise<Record<'title' | 'before' | 'after', string>> {
  const title = `${current.name}, version ${current.version}`;
  if (typeof args.source === 'string') {
    // It brings the compiler with it, which the inbox otherwise does without.
    const { readVersion } = await import('../../editor/editing/stored');
    return { title, before: await readVersion(current, current.version), after: args.source };
  }
  const fields = args.fields as JsonObject;
  const held = new Map(Object.entries(current));
  const before = Object.fromEntries(Object.keys(fields).map((name) => [name, held.get(name)]));
  return { title, before: stringifyJson(before, 2), after: stringifyJson(fields, 2) };
}

/** A proposed change to a playbook or an automation, against its current version. */
export function DefinitionChange({ verb, args }: { verb: string; args: JsonObject }): ReactNode {
  const client = useClient();
  const plural = verb.startsWith('playbook') ? 'playbooks' : 'automations';
  const reference = plainText(args.reference);
  const { data, error } = useQuery({
    queryKey: [plural, 'proposed-change', reference, stringifyJson(args)],
    queryFn: async () => compare((await client[plural].get(reference)) as Runnable, args),
  });
  if (!data) return error ? <JsonView value={args} /> : <Loading />;
  return (
    <Stack gap="xs">
      <Fields of={[[labelOf(plural.slice(0, -1)), data.title]]} />
      <TextDifference before={data.before} after={data.after} />
    </Stack>
  );
}
