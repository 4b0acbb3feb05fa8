import type { Prompt, Reply } from '../../e2e/harness/mock-model';
import { CONCURRENCY, type Kind, type Plan } from './plan';

const ID = '{{ trigger.payload.subjectId }}';

/** The playbook of each kind of work. Every one ends with the call `last` to the mock at `url`. */
export function playbooks(url: string, { rate, throttle }: Plan['limits']): object[] {
  const call = (id: string): object => ({
    id,
    tool: 'fetch',
    method: 'POST',
    url,
    body: { id: ID, step: id },
  });
  const write = { id: 'write', tool: 'entity_create', profileSlug: 'receipt', title: ID };
  const notify = { id: 'notify', tool: 'notify_user', title: ID };
  const agent = {
    id: 'agent',
    agent: 'executor',
    instructions: ID,
    allowed_tools: ['entity_create'],
  };
  const concurrency = { limit: CONCURRENCY, key: 'trigger.payload.data.lane' };
  const parts: Record<Kind, { steps?: object[]; on?: object; guardrails?: object }> = {
    plain: {},
    inlet: {},
    write: { steps: [write] },
    entity: { on: { type: 'data_change', event: undefined, collection: 'crate', on: ['create'] } },
    timer: { steps: [call('first'), { id: 'rest', wait: '2s' }] },
    approval: {
      steps: [{ id: 'gate', approve: `Let ${ID} of lane {{ trigger.payload.data.lane }} go?` }],
    },
    concurrency: { steps: [call('first'), { id: 'rest', wait: '1s' }], on: { concurrency } },
    rate: { steps: [notify], guardrails: { rate_limit_per_recipient: `${rate}/day` } },
    throttle: { on: { maxRunsPerDay: throttle } },
    agent: { steps: [agent] },
    probe: { steps: [write, notify] },
    inletprobe: {},
  };
  return Object.entries(parts).map(([kind, { steps = [], on, guardrails }]) => ({
    name: kind,
    trigger: { type: 'event', event: `load.${kind}`, ...on },
    steps: [...steps, call('last')],
    guardrails,
  }));
}

/** The model's two turns: it writes a receipt, and says so. */
export function agentTurn({ task, turn }: Prompt): Reply {
  if (turn > 0) return 'The receipt is written.';
  return { calls: [{ name: 'entity_create', input: { profileSlug: 'receipt', title: task } }] };
}
