import { type OptIns, Refusal } from '@playbus/contracts';
import type { Outcome } from '../editing/revise';
import { type State, type Stored, STREAM_PREFIX, toTriggerSet } from '../store/stored';

/** Each change logs all the definition's triggers, of which each user has their own. */
const MAX_OPTED_IN = 1000;

export function refuseOptIn(stored: Stored, userId: string): Refusal | undefined {
  const { kind, name, status, scope, optedIn } = stored;
  const refuse = (code: string, why: string): Refusal =>
    new Refusal('conflict', code, `The ${kind} "${name}" ${why}.`);
  if (status === 'archived') return refuse('archived', 'is archived, and never runs');
  if (scope === null) return refuse('invalid_definition', 'has errors to mend first');
  if (scope !== 'personal') return refuse('not_personal', 'is not personal, so it needs no opt-in');
  return optedIn.length >= MAX_OPTED_IN && !optedIn.includes(userId)
    ? refuse('too_many_users', `has ${MAX_OPTED_IN} users opted in, which is the limit`)
    : undefined;
}

/** The event has no public data, since only admins may see who has opted in. */
export function changeOptIn(before: Stored, userId: string, wanted: boolean): Outcome | undefined {
  if (before.optedIn.includes(userId) === wanted) return undefined;
  const { document, source, ...kept } = before;
  const optedIn = wanted ? [...kept.optedIn, userId] : kept.optedIn.filter((id) => id !== userId);
  const state: State = { ...kept, optedIn, revision: kept.revision + 1 };
  return {
    after: { ...state, document, source },
    event: {
      stream: STREAM_PREFIX + state.id,
      version: state.revision,
      type: 'playbus.opt_in.changed',
      detail: { state },
    },
    triggerChange: state.eventTriggers.length > 0 ? toTriggerSet(state) : undefined,
  };
}

export function toOptIns({ id, name, scope, optedIn }: State, userId = '', all = false): OptIns {
  return {
    id,
    name,
    personal: scope === 'personal',
    optedIn: optedIn.includes(userId),
    userIds: all ? optedIn : undefined,
  };
}
