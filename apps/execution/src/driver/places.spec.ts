import { askModel, callHttp, callVerb, sendEmail } from '@playbus/contracts';
import { endpointOf } from './line';
import { Places } from './places';
import { Shares } from './shares';

/** Lets these lines take all that they may, and says how much each got. */
function fill(shares: Shares, lines: string[]) {
  const got = new Map(lines.map((line) => [line, 0]));
  for (const { line } of shares.deal(lines.map((line) => ({ line, calls: 1 })))) {
    shares.count(line, 1, 0);
    got.set(line, got.get(line) + 1);
  }
  return [...got.values()];
}

const many = (line: (index: number) => string) => Array.from({ length: 50 }, (_, at) => line(at));

it.each([
  ['one automation', ['a one dead'], ['a one alive', 'a two dead', 'b three dead']],
  ['50 automations', many((at) => `a ${at} dead`), ['a 0 alive', 'a new dead', 'b new dead']],
  ['50 endpoints', many((at) => `a one dead${at}`), ['a one alive', 'a two dead0', 'b new dead0']],
  ['50 workspaces', many((at) => `${at} one model`), ['0 one alive', 'new one model']],
])('leaves room for others when the calls of %s are stuck', (_, stuck, others) => {
  const shares = new Shares(2048);
  fill(shares, stuck);
  expect(others.filter((line) => !shares.hasRoom(line))).toEqual([]);
});

it('deals by workspace first, however many automations one has', () => {
  const shares = new Shares(2048);
  const dealt = [];
  const lines = ['a one x', 'a two x', 'a three x', 'b one x'];
  for (const { line } of shares.deal(lines.map((line) => ({ line, calls: 1 })))) {
    shares.count(line, 1, 0);
    if (dealt.push(line) === 12) break;
  }
  expect(lines.map((line) => dealt.filter((one) => one === line).length)).toEqual([2, 2, 2, 6]);
});

it('tells hosts, the model, mail and the verbs of capabilities apart', () => {
  const effects = [
    { verb: callHttp, args: { url: 'https://ana:word@shop.test:8443/orders?from=a@b' } },
    { verb: callVerb, args: { verb: 'stock_count' } },
    { verb: askModel, args: {} },
    { verb: sendEmail, args: {} },
  ];
  const expected = ['shop.test:8443', 'stock_count', askModel.name, sendEmail.name];
  expect(effects.map(endpointOf)).toEqual(expected);
});

describe('a run without a place', () => {
  let places: Places;
  let leave: () => void;

  beforeEach(async () => {
    jest.useFakeTimers();
    places = new Places({ limits: { calls: 4 } } as never);
    leave = await places.ask('a one x', 1);
  });

  afterEach(() => jest.useRealTimers());

  it('waits in memory while no call of its line is slow', async () => {
    const asked = places.ask('a one x', 1);
    jest.advanceTimersByTime(2000);
    leave();
    expect(await asked).toBeDefined();
  });

  it('is held once the line is slow, and then goes ahead of newcomers', async () => {
    void places.timed('a one x', new Promise(() => undefined));
    const asked = places.ask('a one x', 1);
    jest.advanceTimersByTime(600);
    expect(await asked).toBeUndefined();
    leave();
    expect(await places.ask('a one x', 1)).toBeUndefined();
    expect(places.deal([{ line: 'a one x', calls: 1 }]).get('a one x')).toHaveLength(1);
  });
});
