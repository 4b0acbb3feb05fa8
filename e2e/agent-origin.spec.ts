import { eventually, type Playbus, startPlaybus } from './harness';
import { applySteps, ended, inNewWorkspace, launch, ok, runIn } from './harness/flows';
import { addMember, addNote, applyPlaybook, listed } from './proposals-setup';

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

it("holds a run to agents' rules once an agent has closed the goal that it waits for", async () => {
  const admin = await inNewWorkspace(playbus.api);
  const { api: agent } = await (await addMember(admin, 'ida', 'developer')).key('agent');
  const rule = { verb: 'entity.create', tier: 'draft_and_approve', forAgents: true };
  await ok(admin.post('/policy/rules', rule));
  const playbook = await applyPlaybook(admin, { goalTemplate: 'Find a title' });
  const id = await applySteps(admin, [{ playbook }, { tool: 'create_task', title: 'Use it' }]);
  const afterReportBy = async (reporter) => {
    const runId = await launch(admin, id);
    const work = await eventually(
      async () => (await ok(admin.get('/agent-work'))).work[0] ?? false,
    );
    await ok(reporter.post(`/agent-work/${work.id}/report`, { result: 'Tides' }));
    return (await runIn(admin, runId, 'completed', 'waiting_for_approval')).status;
  };
  expect(await afterReportBy(admin)).toBe('completed');
  expect(await afterReportBy(agent)).toBe('waiting_for_approval');
});
