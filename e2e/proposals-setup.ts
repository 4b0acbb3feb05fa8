import { randomUUID } from 'node:crypto';
import type { KeyKind, Role } from '@playbus/contracts';
import type { Answer, Api } from './harness';
import { ok } from './harness/flows';

export interface Member {
  id: string;
  api: Api;
  /** Another key of the same user. */
  key(kind: KeyKind): Promise<{ api: Api; secret: string }>;
}

export async function addMember(admin: Api, handle: string, role: Role): Promise<Member> {
  const { id } = await ok(admin.post('/users', { handle, email: `${handle}@staff.test`, role }));
  const key: Member['key'] = async (kind) => {
    const scopes = ['hub-protocol.read', 'hub-protocol.write', 'admin'];
    const { key: secret } = await ok(admin.post('/keys', { kind, userId: id, scopes }));
    return { api: admin.withKey(secret), secret };
  };
  return { id, api: (await key('person')).api, key };
}

export function refusalOf({ status, body }: Answer): string {
  return `${status} ${body?.code}`;
}

export function addNote(api: Api, properties: object = {}): Promise<Answer['body']> {
  return ok(api.post('/entities', { profileSlug: 'note', title: 'Note', properties }));
}

/** Applies a playbook, which must have no errors, and gives its id. */
export async function applyPlaybook(api: Api, playbook: object): Promise<string> {
  const source = JSON.stringify({ name: randomUUID(), ...playbook });
  const { results, problems } = await ok(api.post('/apply', { source }));
  if (results[0]?.status !== 'active') throw new Error(JSON.stringify(problems));
  return results[0].id;
}

export async function listed(api: Api, plural: string, query = ''): Promise<Answer['body'][]> {
  return (await ok(api.get(`/${plural}?limit=500&${query}`)))[plural];
}
