import { Stack } from '@mantine/core';
import { type JsonObject, stringifyJson } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useClient } from '../../session/client';
import { JsonView } from '../../ui/json-view';
import { Loading } from '../../ui/states';
import { TextDifference } from '../../ui/text-difference';
import { Fields } from '../fields';
import { labelOf, plainText } from './words';

/** A proposed change to a playbook or an automation, against its current version. */
export function DefinitionChange({ verb, args }: { verb: string; args: JsonObject }): ReactNode {
  const client = useClient();
  const plural = verb.startsWith('playbook') ? 'playbooks' : 'automations';
  const reference = plainText(args.reference);
  const { data, error } = useQuery({
    queryKey: [plural, 'proposed-change', reference],
    queryFn: () => client[plural].get(reference),
  });
  if (!data) return error ? <JsonView value={args} /> : <Loading />;
  const fields = args.fields as JsonObject;
  const held = new Map(Object.entries(data));
  const before = Object.fromEntries(Object.keys(fields).map((name) => [name, held.get(name)]));
  return (
    <Stack gap="xs">
      <Fields of={[[labelOf(plural.slice(0, -1)), `${data.name}, version ${data.version}`]]} />
      <TextDifference before={stringifyJson(before, 2)} after={stringifyJson(fields, 2)} />
    </Stack>
  );
}
