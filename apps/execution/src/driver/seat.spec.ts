import { Places } from './places';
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

it.each(['tick', 'recover'])('holds a run at once behind held runs, on a %s', async (type) => {
  jest.useFakeTimers();
  const places = new Places({ limits: { calls: 4 } } as never);
  places.deal([{ line: 'w d send', calls: 1 }]);
  const due = run('running', 2);
  Object.assign(due.header.target, { id: 'd' });
  let inFlight = 0;
  Object.assign(due.machine, {
    progress: () => ({ status: 'running', inFlight }),
    advance: (input) => {
      inFlight = 1;
      return { events: [input], effects: [{ verb: { name: 'send' } }] };
    },
    fold: () => undefined,
  });
  // A lease that ran out had a call in flight.
  if (type === 'recover') inFlight = 1;
  const append = jest.fn(async () => 'committed');
  const seat = new Seat(ref, {
    log: { append },
    loader: { load: async () => due },
    places,
  } as never);
  void seat.send({ input: { type } as never });
  await jest.advanceTimersByTimeAsync(10).finally(() => jest.useRealTimers());
  const events = [{ type }, { type: 'held' }];
  expect(append.mock.calls).toMatchObject([[{ events: [{ detail: { events } }] }]]);
});
