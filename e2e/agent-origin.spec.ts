import { eventually, type Playbus, startPlaybus } from './harness';
import { applySteps, ended, launch, ok, runIn } from './harness/flows';
import { addMember, addNote, listed } from './proposals-setup';

let playbus: Playbus;

beforeAll(async () => {
  playbus = await startPlaybus();
});
afterAll(() => playbus.stop());

it("holds a run to agents' rules once it has taken an agent's event, also after a restart", async () => {
  const admin = playbus.api;
  const { api: agent } = await (await addMember(admin, 'ida', 'member')).key('agent');
  const rule = { verb: 'entity.update', tier: 'draft_and_approve', forAgents: true };
  await ok(admin.post('/policy/rules', rule));
  const note = await addNote(admin);
  const retitle = {
    tool: 'entity_update',
    entityId: note.id,
    title: '{{ step1.event.data.title }}',
  };
  const waitFor = (event: string) => ({ wait: { event } });
  const start = async (steps: Record<string, unknown>[]) =>
    launch(admin, await applySteps(admin, steps));
  const swayed = await start([waitFor('bot.spoke'), retitle]);
  const later = await start([waitFor('bot.spoke'), waitFor('bell.rang'), retitle]);
  const untouched = await start([waitFor('bell.rang'), retitle]);
  await ok(agent.post('/events', { type: 'bot.spoke', data: { title: 'By a bot' } }));
  await runIn(admin, swayed, 'waiting_for_approval');
  await eventually(async () => (await ok(admin.get(`/runs/${later}`))).steps.length === 2);

  await playbus.restart();
  await ok(admin.post('/events', { type: 'bell.rang', data: { title: 'By hand' } }));
  await runIn(admin, later, 'waiting_for_approval');
  expect((await ended(admin, untouched)).status).toBe('completed');
  expect(await listed(admin, 'proposals')).toHaveLength(2);
  expect((await ok(admin.get(`/entities/${note.id}`))).title).toBe('By hand');
});
