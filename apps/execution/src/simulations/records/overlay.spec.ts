import { DEFAULT_LIMITS, type Entity, type JsonObject } from '@playbus/contracts';
import { decideUpdate } from '@playbus/records';
import { Overlay } from './overlay';

const on = (day: number) => `2026-03-0${day}T00:00:00.000Z`;
const first: Entity = {
  id: 'oar',
  workspaceId: 'w',
  profileSlug: 'part',
  title: 'Oar',
  description: null,
  properties: { stock: 5, shelf: 'a' },
  changedAt: {},
  version: 1,
  createdAt: on(1),
  updatedAt: on(1),
};

function changed(state: Entity, day: number, properties: JsonObject) {
  const head = { version: state.version, state };
  return (decideUpdate(head, { id: 'oar', properties }, on(day), DEFAULT_LIMITS) as any).result;
}

it('keeps a written field through real changes of others, until it changes itself', () => {
  const overlay = new Overlay();
  overlay.write(first, changed(first, 2, { stock: 4 }));
  const moved = changed(first, 3, { shelf: 'b' });
  expect(overlay.view(moved)).toMatchObject({
    properties: { stock: 4, shelf: 'b' },
    changedAt: { stock: on(2), shelf: on(3) },
  });
  expect(overlay.view(changed(moved, 4, { stock: 9 })).properties.stock).toBe(9);
});

it('takes out the change of a live run, and leaves what the simulation wrote', () => {
  const overlay = new Overlay();
  const written = changed(first, 2, { stock: 3 });
  overlay.write(first, written);
  const after = changed(first, 3, { stock: 4, ordered: true });
  overlay.undo({ before: first, after });
  expect(overlay.view(after)).toEqual(written);
});
