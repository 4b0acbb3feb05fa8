import {
  type Entity,
  type EntityLine,
  invalidField,
  type Limits,
  type NewEvent,
  type Origin,
  Refusal,
} from '@playbus/contracts';
import { kindKey } from '@playbus/expressions';
import { decideCreate, decideUpdate, entityDeleted, type Head } from '@playbus/records';

/** Where an entity's stream stands, and since when. */
export interface DatedHead extends Head<Entity> {
  time?: string;
}

/** The events that a live write would have made at the line's time: none if it changes nothing. */
export function decidePastChange(
  head: DatedHead,
  { key, time, entity }: EntityLine,
  origin: Origin,
  limits: Limits,
): NewEvent[] | Refusal {
  const { id, profileSlug, title, deleted } = entity;
  const { state } = head;
  if (head.time && time < head.time) {
    const message = `The entity "${id}" was ${state ? 'changed' : 'deleted'} at ${head.time}, after this line's time. An entity's history only grows at its end. To make this change now, import the line without its time. To have it in the history, import all of the entity's lines together, under a new id or into a new workspace.`;
    return new Refusal('conflict', 'older_than_entity', message);
  }
  if (deleted) return state ? [entityDeleted(state)] : [];
  if (state && profileSlug !== undefined && kindKey(profileSlug) !== kindKey(state.profileSlug)) {
    const message = `The id "${id}" belongs to a ${state.profileSlug}, and this line is a ${profileSlug}. Ids are shared by all kinds, so give each kind a prefix.`;
    return new Refusal('conflict', 'entity_exists', message);
  }
  if (state) return eventsOf(decideUpdate(head, entity, time, limits));
  if (profileSlug === undefined || title === undefined) {
    const message = `The entity "${id}" does not exist at this line's time, so the line needs profileSlug and title.`;
    return invalidField('entity', 'missing_field', message);
  }
  const args = { ...entity, profileSlug, title };
  return eventsOf(decideCreate(head, { ...origin, key, args }, time, limits));
}

function eventsOf(decision: { events: NewEvent[] } | Refusal): NewEvent[] | Refusal {
  return decision instanceof Refusal ? decision : decision.events;
}
