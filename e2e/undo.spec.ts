import { randomUUID } from 'node:crypto';
import {
  attachFacet,
  createEntity,
  createRelation,
  deleteEntity,
  deleteRelation,
  detachFacet,
  findEntity,
  findExcluded,
  listFacets,
  listRelations,
  notifyUser,
  postChannelMessage,
  undoRequest,
  updateEntity,
  updateFacet,
} from '@playbus/contracts';
import { succeed } from './harness/assertions';
import { create, eventsAbout, nextMoment, runSteps } from './harness/entities';
import { type Neighbour, startBesidePlaybus, type Workspace } from './harness/neighbour';

let beside: Neighbour;
let space: Workspace;

beforeAll(async () => {
  beside = await startBesidePlaybus();
});
beforeEach(async () => {
  space = await beside.newWorkspace();
});
afterAll(() => beside.stop());

/** Performs a verb, and gives its result with the means to undo it. */
async function act(verb, args) {
  const [actionKey, key] = [randomUUID(), randomUUID()];
  const result = await space.perform(verb, args, { key: actionKey });
  const request = { ...space.origin, key, args: { actionKey, verb: verb.name } };
  return { ...result, undo: () => beside.bus.ask(undoRequest(verb.owner), request) };
}
const ask = (request, input): Promise<any> =>
  beside.bus.ask(request, { ...space.origin, limit: 50, ...input });
const read = (id: string, asOf?: string) => ask(findEntity, { id, asOf });
const boat = (properties = {}) => create(space.api, { properties });
const relate = (source, target) =>
  act(createRelation, {
    sourceEntityId: source.id,
    targetEntityId: target.id,
    type: 'tows',
    dedupe: false,
  });
const CLEAN = { conflicts: [] };
const refused = (naming: string) => ({
  kind: 'conflict',
  message: expect.stringContaining(naming),
});

describe('undoing', () => {
  it('a create deletes the entity, once', async () => {
    const { entity, undo } = await act(createEntity, {
      profileSlug: 'task',
      title: 'Tar the hull',
    });
    expect([await undo(), await undo()]).toEqual([CLEAN, CLEAN]);
    expect((await eventsAbout(space.api, entity.id)).map(({ type }) => type)).toEqual([
      'entity.create.completed',
      'entity.delete.completed',
    ]);
  });

  it("a step's task works through the API", async () => {
    const run = await runSteps(space.api, [{ type: 'create_task', data: { title: 'Bail out' } }]);
    const tasks = async () => (await succeed(space.api.get('/entities?profileSlug=task'))).total;
    expect(await tasks()).toBe(1);
    const { actions } = await succeed(space.api.get(`/actions?runId=${run.id}`));
    await succeed(space.api.post(`/actions/${actions[0].id}/undo`));
    expect(await tasks()).toBe(0);
  });

  it('a create waits until later work on the entity is undone', async () => {
    const { entity, undo } = await act(createEntity, { profileSlug: 'boat', title: 'Tern' });
    const edit = await act(updateEntity, { id: entity.id, properties: { berth: 4 } });
    const relation = await relate(entity, await boat());
    expect(await undo()).toMatchObject(refused('berth'));
    expect(await edit.undo()).toEqual(CLEAN);
    expect(await undo()).toMatchObject(refused('relations'));
    expect([await relation.undo(), await undo()]).toEqual([CLEAN, CLEAN]);
    expect(await read(entity.id)).toMatchObject({ kind: 'not_found' });
  });

  it('a create that found a duplicate leaves that one alone', async () => {
    const { id } = await boat({ sail: 'K7' });
    const again = {
      profileSlug: 'boat',
      title: 'Tern',
      properties: { sail: 'K7' },
      dedupeBy: 'sail',
    };
    expect(await (await act(createEntity, again)).undo()).toMatchObject({
      code: 'nothing_to_undo',
    });
    expect(await read(id)).toMatchObject({ version: 1 });
  });

  it('an update restores its fields, except those edited since', async () => {
    const { id } = await boat({ berth: 1, hull: 'oak', flag: 'NL', crew: 2 });
    const { undo } = await act(updateEntity, {
      id,
      title: 'Renamed',
      description: 'New',
      properties: { berth: 2, hull: 'steel', crew: 3, ['__proto__']: 'x' },
      removeProperties: ['flag'],
    });
    await nextMoment();
    await act(updateEntity, { id, properties: { hull: 'glass', mast: 9, crew: 5 } });
    await act(updateEntity, { id, properties: { crew: 3 } });
    expect([await undo(), await undo()]).toEqual(Array(2).fill({ conflicts: ['hull', 'crew'] }));
    const entity = await read(id);
    expect(entity).toMatchObject({ title: 'A boat', description: null, version: 5 });
    expect(entity.properties).toEqual({ berth: 1, hull: 'glass', flag: 'NL', mast: 9, crew: 3 });
    expect(Object.keys(entity.changedAt).sort()).toEqual(['crew', 'hull', 'mast']);
  });

  it('updates from the last to the first leads back to the start', async () => {
    const { id } = await boat({ berth: 1 });
    const first = await act(updateEntity, { id, properties: { berth: 2 } });
    await nextMoment();
    const second = await act(updateEntity, { id, properties: { berth: 3 } });
    expect([await second.undo(), await first.undo()]).toEqual([CLEAN, CLEAN]);
    expect((await read(id)).properties).toEqual({ berth: 1 });
  });

  it('an update does not touch another entity of the same id', async () => {
    const { id } = await boat({ berth: 1 });
    const update = await act(updateEntity, { id, properties: { berth: 2 } });
    const deletion = await act(deleteEntity, { id });
    await nextMoment();
    await create(space.api, { id, properties: { berth: 2 } });
    expect(await update.undo()).toMatchObject(refused('deleted since'));
    expect(await deletion.undo()).toMatchObject(refused('created again'));
  });

  it('a delete brings back the entity, its roles and the relations that still can be', async () => {
    const [tug, barge, wreck] = [await boat({ tons: 90 }), await boat(), await boat()];
    const [kept, lost, cut] = [
      await relate(tug, barge),
      await relate(wreck, tug),
      await relate(barge, tug),
    ];
    await act(attachFacet, { entityId: barge.id, slug: 'cargo', contextEntityId: tug.id });
    await act(deleteRelation, { id: cut.relation.id });
    await nextMoment();
    const { undo } = await act(deleteEntity, { id: tug.id });
    await act(deleteEntity, { id: wreck.id });
    const meanwhile = await nextMoment();
    expect(await undo()).toEqual({ conflicts: [`relation ${lost.relation.id}`] });
    expect(await read(tug.id)).toMatchObject({
      properties: { tons: 90 },
      createdAt: tug.createdAt,
    });
    expect(await read(tug.id, meanwhile)).toMatchObject({ kind: 'not_found' });
    expect((await ask(listRelations, { entityId: tug.id })).items).toMatchObject([
      { id: kept.relation.id },
    ]);
    expect((await ask(listFacets, { entityId: barge.id })).items).toMatchObject([
      { slug: 'cargo' },
    ]);
  });

  it('takes back each change to a role', async () => {
    const { id: entityId } = await boat();
    const roles = async () => (await ask(listFacets, { entityId })).items;
    const attached = await act(attachFacet, { entityId, slug: 'ferry' });
    const facetId = attached.facet.id;
    const updated = await act(updateFacet, {
      facetId,
      status: 'laid_up',
      properties: { seats: 12 },
    });
    expect(await (await act(detachFacet, { facetId })).undo()).toEqual(CLEAN);
    expect(await roles()).toMatchObject([{ status: 'laid_up' }]);
    expect(await updated.undo()).toEqual(CLEAN);
    expect((await roles()).map(({ status, properties }) => [status, properties])).toEqual([
      ['active', {}],
    ]);
    expect([await attached.undo(), await roles()]).toEqual([CLEAN, []]);
  });

  it("a relation's deletion needs both its ends", async () => {
    const [tug, barge] = [await boat(), await boat()];
    const { relation } = await relate(tug, barge);
    const cut = await act(deleteRelation, { id: relation.id });
    const sunk = await act(deleteEntity, { id: barge.id });
    expect(await cut.undo()).toMatchObject(refused(barge.id));
    expect([await sunk.undo(), await cut.undo()]).toEqual([CLEAN, CLEAN]);
    expect((await ask(listRelations, { entityId: tug.id })).items).toMatchObject([
      { id: relation.id },
    ]);
  });

  it('a notification removes it, unless it has been read', async () => {
    const unread = await act(notifyUser, { title: 'Gale', body: 'Force 8' });
    const seen = await act(notifyUser, { title: 'Fog', body: 'Thick' });
    await succeed(space.api.post(`/notifications/${seen.id}/read`));
    expect([await unread.undo(), await unread.undo()]).toEqual([CLEAN, CLEAN]);
    expect(await seen.undo()).toMatchObject({ code: 'already_read' });
    expect((await succeed(space.api.get('/notifications'))).notifications).toMatchObject([
      { id: seen.id },
    ]);
    expect((await space.api.post(`/notifications/${unread.id}/read`)).status).toBe(404);
  });

  it('a channel message removes it', async () => {
    expect(
      await (await act(postChannelMessage, { channelId: 'quay', content: 'Oops' })).undo(),
    ).toEqual(CLEAN);
    expect((await succeed(space.api.get('/channels/quay/messages'))).messages).toEqual([]);
  });
});

describe('an excluded recipient', () => {
  const excluded = (recipients: string[], kinds = ['Do_Not_Contacts']) =>
    ask(findExcluded, { kinds, recipients });
  const list = (properties: object) =>
    create(space.api, { profileSlug: 'do_not_contact', properties });

  it.each([
    [{ email: ' Pia Holm <PIA@Quay.test> ' }, '"Holm, Pia" <pia@QUAY.test>'],
    [{ Email: 'a@quay.test; pia@quay.test' }, 'b@quay.test, Pia@quay.test'],
    [{ email: ['a@quay.test', 'pia@quay.test'] }, 'pia@quay.test'],
    [{ phone: '+1 (202) 555-0143' }, '+1 202.555.0143'],
    [{ PHONE: '202–555–0143' }, '+12025550143'],
    [{ phone: 12025550143 }, '+12025550143'],
    [{ phone: '020 7946 0018' }, '+442079460018'],
    [{ phone: '+44 (0)20 7946 0018' }, '0044 20 7946 0018'],
  ])('is found in %j as %s', async (properties, recipient) => {
    await list(properties);
    const found = await excluded([recipient, 'other@quay.test', '+12025550144', '']);
    expect(found).toEqual([{ recipient, kind: 'Do_Not_Contacts' }]);
  });

  it('is so only in its kind and workspace, and while it is listed', async () => {
    const both = ['pia@quay.test', 'rui@quay.test'];
    const listed = async () => (await excluded(both)).map(({ recipient }) => recipient);
    const { id } = await list({ email: both[0] });
    expect(await excluded(both, ['contacts'])).toEqual([]);
    await act(updateEntity, { id, properties: { email: both[1] } });
    expect(await listed()).toEqual([both[1]]);
    const { undo } = await act(deleteEntity, { id });
    expect(await listed()).toEqual([]);
    await undo();
    expect(await listed()).toEqual([both[1]]);
    space = await beside.newWorkspace();
    expect(await listed()).toEqual([]);
  });
});
