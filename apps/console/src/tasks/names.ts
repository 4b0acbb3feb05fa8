// Names for the ids that lists hold, and the options of fields that choose one.
import { eachItem, type Page, type Paging } from '@playbus/client';
import type { Definition } from '@playbus/contracts';
import { useQuery } from '@tanstack/react-query';
import { client } from '../session/client';
import { useMe } from '../session/me';

export interface Named {
  value: string;
  label: string;
}

export async function readAll<Item>(
  read: (paging: Paging) => Promise<Page<Item>>,
): Promise<Item[]> {
  const items: Item[] = [];
  for await (const item of eachItem(read)) items.push(item);
  return items;
}

export const USERS = {
  queryKey: ['users', 'names'],
  queryFn: async (): Promise<Named[]> =>
    (await readAll(client.users.handles)).map(({ id, handle }) => ({ value: id, label: handle })),
};

export function useHandles(): (id: string | null | undefined) => string | undefined {
  const me = useMe();
  const { data } = useQuery(USERS);
  return (id) =>
    id === me.user.id ? me.user.handle : data?.find(({ value }) => value === id)?.label;
}

const toTarget = ({ kind, id, name }: Definition): Named => ({
  value: `${kind}:${id}`,
  label: name,
});

/** Playbooks and automations, each as `<kind>:<id>`. */
export const TARGETS = {
  queryKey: ['definitions', 'targets'],
  queryFn: async (): Promise<Named[]> =>
    (await Promise.all([readAll(client.playbooks.list), readAll(client.automations.list)]))
      .flat()
      .map(toTarget),
};

export function readTarget(target = ''): { playbook?: string; automation?: string } {
  const [kind, id] = target.split(':');
  return kind ? { [kind]: id } : {};
}

export function useTargets(): (id: string) => (Named & { path: string }) | undefined {
  const { data } = useQuery(TARGETS);
  return (id) => {
    const found = data?.find(({ value }) => value.endsWith(`:${id}`));
    return found && { ...found, path: `/${found.value.replace(':', 's/')}` };
  };
}
