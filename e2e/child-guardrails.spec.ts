import { eventually, type Playbus, startPlaybus } from './harness';
import { applySteps, inNewWorkspace, launch, ok } from './harness/flows';
import { listed } from './proposals-setup';

let playbus: Playbus;

beforeAll(async () => {
  playbus = await startPlaybus();
});
afterAll(() => playbus.stop());

const draftTo = (recipient: string) => ({
  tool: 'draft_for_approval',
  recipient,
  payload: { subject: 'Harvest', body: 'Saturday' },
});
const DRAFT = draftTo('kim@plot.test');

it.each([
  [{ exclude_recipients_in: ['leavers'] }, [], DRAFT, 'blocked'],
  [{ allowed_recipients: ['club.test'] }, [], DRAFT, 'blocked'],
  [{ allowed_recipients: ['plot.test'] }, [], DRAFT, 'pending'],
  [{ rate_limit_per_user: '1/day' }, [draftTo('lou@plot.test')], DRAFT, 'rate_limited'],
  [{ rate_limit_per_recipient: '1/day' }, [DRAFT], DRAFT, 'rate_limited'],
  [{ risk_tier: 'draft_and_approve' }, [], { tool: 'entity_create', title: 'Rota' }, 'pending'],
])('holds the runs below a playbook to its %j', async (guardrails, before, step, outcome) => {
  const api = await inNewWorkspace(playbus.api);
  const leaver = { profileSlug: 'leaver', title: 'Kim', properties: { email: 'kim@plot.test' } };
  await ok(api.post('/entities', leaver));
  const loose = {
    risk_tier: 'auto',
    allowed_recipients: ['plot.test'],
    rate_limit_per_user: '9/day',
  };
  const lowest = await applySteps(api, [step], { name: 'Lowest', guardrails: loose });
  await applySteps(api, [{ playbook: 'Lowest' }], { name: 'Middle' });
  await launch(api, await applySteps(api, [...before, { playbook: 'Middle' }], { guardrails }));
  const action = await eventually(
    async () => (await listed(api, 'actions', `playbookId=${lowest}`))[0] ?? false,
  );
  expect(action.outcome).toBe(outcome);
});
