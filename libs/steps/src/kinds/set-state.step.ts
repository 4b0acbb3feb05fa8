import { setState as storeState } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { object } from '../fields/values';

export const setState = defineStep({
  type: 'set_state',
  summary: 'Keep values between runs. Later steps and later runs read them as `automation.state`.',
  isOutput: true,
  fields: {
    values: object('Merged into the state. In an `output` node, `config` itself is this.'),
  },
  output: { status: '`state_set`.', keys: 'The keys that were set.' },
  performs: storeState,
  plan: ({ values }) => perform(storeState, { values }),
  finish: (_stored, { values }) => ({
    ...done({ status: 'state_set', keys: Object.keys(values) }),
    state: values,
  }),
  mock: () => null,
});
