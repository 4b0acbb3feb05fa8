import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Answer, Api } from './api';
import { succeed } from './assertions';
import { eventually } from './eventually';

type Body = Answer['body'];

/** Adds a user to the workspace that `admin` acts in, and gives the API with a key of theirs. */
export async function newUser(admin: Api, handle: string): Promise<{ id: string; api: Api }> {
  const { id } = await succeed(
    admin.post('/users', { handle, email: `${handle}@example.com`, role: 'developer' }),
  );
  const scopes = ['hub-protocol.read', 'hub-protocol.write'];
  const { key } = await succeed(admin.post('/keys', { kind: 'person', userId: id, scopes }));
  return { id, api: admin.withKey(key) };
}

export function create(api: Api, fields: object = {}): Promise<Body> {
  return succeed(api.post('/entities', { profileSlug: 'boat', title: 'A boat', ...fields }));
}

/** Runs the steps one after another, and gives the run once it has ended. */
export async function runSteps(api: Api, steps: { type: string; data: object }[]): Promise<Body> {
  const nodes = steps.map((step, index) => ({ id: `n${index}`, ...step }));
  const edges = nodes
    .slice(1)
    .map(({ id }, index) => ({ id: `to-${id}`, source: `n${index}`, target: id }));
  const automation = {
    name: randomUUID(),
    status: 'active',
    triggerType: 'manual',
    flowDefinition: { nodes, edges },
  };
  const { id } = await succeed(api.post('/automations/create', automation));
  const { runId } = await succeed(api.post(`/automations/${id}/trigger`));
  return eventually(async () => {
    const { body } = await api.get(`/runs/${runId}`);
    return Boolean(body.completedAt) && body;
  });
}

/** Oldest first. */
export async function eventsAbout(api: Api, subjectId: string): Promise<Body[]> {
  return (await succeed(api.get(`/events?subjectId=${subjectId}`))).events.reverse();
}

/** A moment later than everything so far, and earlier than everything to come. */
export async function nextMoment(): Promise<string> {
  await sleep(3);
  const moment = new Date().toISOString();
  await sleep(3);
  return moment;
}
