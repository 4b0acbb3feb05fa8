import { judgeNats } from './nats';
import { judgePostgres, type PostgresFacts } from './postgres';
import { judgeClocks, judgeLag } from './work';

const SOUND: PostgresFacts = {
  version: 14,
  size: '9 MB',
  fsync: true,
  synchronousCommit: 'local',
  readOnly: false,
  mayCreate: true,
  maxConnections: 97,
  connections: 40,
  used: true,
};

it.each([
  [{}, 'ok ok ok'],
  [{ version: 13 }, 'fault ok ok'],
  [{ readOnly: true }, 'fault ok ok'],
  [{ mayCreate: false }, 'fault ok ok'],
  [{ fsync: false }, 'ok fault ok'],
  [{ synchronousCommit: 'off' }, 'ok fault ok'],
  [{ connections: 90 }, 'ok ok warning'],
  [{ maxConnections: 60 }, 'ok ok warning'],
])('judges PostgreSQL with %j', (facts, statuses) => {
  expect(judgePostgres({ ...SOUND, ...facts }).map(({ status }) => status)).toEqual(
    statuses.split(' '),
  );
});

it.each([
  ['2.10.1', { stored: 5, limit: -1 }, ['ok', 'ok']],
  ['2.9.0', { stored: 95, limit: 100 }, ['ok', 'warning']],
  ['2.8.4', '503', ['fault', 'fault']],
])('judges nats-server %s', (version, jetStream, statuses) => {
  expect(judgeNats({ version, jetStream }).map(({ status }) => status)).toEqual(statuses);
});

it.each([
  [29, 'ok'],
  [30, 'warning'],
  [300, 'fault'],
])('judges a lag of %d s', (age, status) => {
  const backlog = { events: { execution: 4 }, seconds: { execution: age }, deadLetters: {} };
  expect(judgeLag(backlog)).toMatchObject([{ status }]);
});

it.each([
  [999, 'ok', 'agree'],
  [1500, 'warning', 'execution is 1.5 s ahead'],
  [-8000, 'fault', 'execution is 8.0 s behind'],
])('judges a clock that is %d ms off', (ms, status, words) => {
  const finding = judgeClocks([
    ['gateway', 0],
    ['execution', ms],
  ]);
  expect(finding).toMatchObject({ status, message: expect.stringContaining(words) });
});
