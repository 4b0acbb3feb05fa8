import { callHttp } from '@playbus/contracts';
import type { Decision } from '../decision';
import type { StepKind } from '../define-step';
import { fetch } from './fetch.step';

export const callExternal: StepKind = {
  ...fetch,
  type: 'call_external',
  summary: 'Like `fetch`, but governed as a send: by default a person approves each call.',
  unsupported: ['via'],
  performs: { ...callHttp, risk: 'send' },
  plan(input, situation): Decision {
    const decision = fetch.plan(input, situation);
    return decision.type === 'perform' ? { ...decision, risk: 'send' } : decision;
  },
};
