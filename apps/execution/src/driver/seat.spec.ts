import { Seat } from './seat';

const ref = { workspaceId: 'w', id: 'r' };

/** A run that takes every input if it is running, and none if it has failed. */
function run(status, version) {
  const header = { target: { kind: 'automation' }, actor: { kind: 'run' }, chain: {} };
  const machine = {
    progress: () => ({ status, inFlight: 0 }),
    advance: (input) => ({ events: status === 'running' ? [input] : [], effects: [] }),
  };
  return { ...ref, header, machine, version };
}

it('keeps a retry that is committed while an older state is being read', async () => {
  const log = { append: async () => 'committed' };
  const loader = {
    catchUp: async (known) => known,
    async load() {
      await seat.open(run('running', 2), { events: [], effects: [] });
      return run('failed', 2);
    },
  };
  const seat = new Seat(ref, { log, loader, perform: () => undefined } as never);
  await seat.send({ input: { type: 'tick' } });
  expect(await seat.send({ input: { type: 'outcome' } as never })).toBe(true);
});
