import type { Json } from '@playbus/contracts';
import type { Getter } from './bindings';
import { stepNumber } from './step-ids';

/** What every run has. A `trigger` may have any field. */
export const ROOTS = new Map<string, { fields?: string[]; get: Getter }>([
  ['trigger', { get: ({ state }): Json | undefined => state.start.trigger }],
  [
    'context',
    {
      fields: ['user_id', 'selected_ids'],
      get: ({ state }): Json | undefined => state.start.context,
    },
  ],
  [
    'automation',
    { fields: ['id', 'state'], get: ({ state }): Json | undefined => state.automation },
  ],
]);

export function isReserved(name: string): boolean {
  return (
    ROOTS.has(name) ||
    stepNumber(name) !== undefined ||
    ['steps', 'loop', 'secrets', 'now', 'today'].includes(name)
  );
}
