import { type Claim, claimKey } from '@playbus/contracts';
import { perform } from '../decision';
import { defineStep } from '../define-step';
import { identifier } from '../fields/values';

export const claim = defineStep({
  type: 'claim',
  summary:
    'Find out whether this run is the first to ask for a key. Losing does not stop the flow.',
  fields: { namespace: identifier('What the key is for.'), key: identifier('The key.') },
  output: {
    claimed: 'Whether this run holds the key. It is free again if its holder fails.',
    claimId: 'The claim.',
    ownerRunId: 'The run that holds it.',
  },
  performs: claimKey,
  plan: ({ namespace, key }) => perform(claimKey, { namespace, key }),
  mock: (): Claim => ({ claimed: true, claimId: 'mock', ownerRunId: 'mock' }),
});
