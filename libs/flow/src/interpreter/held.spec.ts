import { flowOf, get } from '../testing/definitions';
import { TestRun } from '../testing/test-run';

/** As the driver holds a run: its first effects are dropped. */
function held(flow) {
  const run = new TestRun(flow);
  run.events.push({ type: 'held', at: run.now, line: 'a', calls: run.open.length });
  const dropped = run.open.splice(0);
  return { run: run.restart(), dropped };
}

it('needs no lease, and makes the very same attempt once when it is released', () => {
  const { run, dropped } = held(flowOf([get('a?at={{ now }}')]));
  expect(run.progress).toMatchObject({ status: 'waiting', inFlight: 0, held: true });
  expect(run.tick(60_000).send({ type: 'recover' }).open).toEqual([]);
  run.send({ type: 'release' }).send({ type: 'release' });
  expect(run.open).toEqual([{ ...dropped[0], reasoning: expect.any(Function) }]);
  expect(run.finish().records).toMatchObject([{ status: 'completed', attempts: 1 }]);
});

it('leaves its line when it is cancelled, and calls nobody', () => {
  const { run } = held(flowOf([get('a')]));
  run.send({ type: 'cancel', message: 'Enough.' }).send({ type: 'release' });
  expect(run.events.slice(-2).map(({ type }) => type)).toEqual(['released', 'ended']);
  expect(run.open).toEqual([]);
});
