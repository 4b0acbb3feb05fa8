import 'reflect-metadata';
import { randomUUID } from 'node:crypto';
import { Controller } from '@nestjs/common';
import { Answers, Bus, ConsumesEvents } from '@playbus/bus';
import {
  defineRequest,
  type Page,
  Refusal,
  TRIGGER_SET_STREAM,
  Unavailable,
} from '@playbus/contracts';
import {
  DeadLetters,
  deleteRow,
  type EventFilter,
  EventLog,
  findEvents,
  insertRow,
  KeyedConnection,
  siftPages,
  Tallier,
  updateRow,
} from '@playbus/event-store';
import { readSettings, startService } from '@playbus/service';
import { Column, DataSource, Entity, PrimaryColumn } from 'typeorm';
import { eventually } from './harness/eventually';
import { startServers } from './harness/servers';

jest.setTimeout(90_000);

@Entity('tallies')
class Tally {
  @PrimaryColumn('text') name;
  @Column('integer') count;
}

class CreateTallies1798880000000 {
  async up(runner) {
    await runner.query(
      'CREATE TABLE triggering.tallies (name text PRIMARY KEY, count integer CHECK (count >= 0))',
    );
  }
}

function projectTally({ type, stream: name, version, detail }) {
  if (type === 'tally.dropped') return [deleteRow(Tally, { name })];
  if (type !== 'tally.set') return [];
  return [(version === 1 ? insertRow : updateRow)(Tally, { name, count: detail.count })];
}

const echo = defineRequest('triggering', 'echo');
const received = [];
const failing = new Set();
let log, bus, database, servers, service;

@Controller()
class Probe {
  constructor(eventLog: EventLog, ownBus: Bus, dataSource: DataSource) {
    [log, bus, database] = [eventLog, ownBus, dataSource];
  }

  @ConsumesEvents()
  async consume(events) {
    if (events.some(({ type }) => failing.has(type))) throw new Error('cannot stomach this');
    received.push(...events);
  }

  @Answers(echo)
  async echo(input) {
    if (input === 'crash') throw new Error('a bug');
    return input === 'refuse' ? new Refusal('conflict', 'no', 'No.') : input;
  }
}

const workspaceId = randomUUID();
const origin = { workspaceId, actor: { kind: 'system' } };
const append = (...events) => log.append({ ...origin, events });
const tally = (stream, version, count) => ({
  stream,
  version,
  type: 'tally.set',
  detail: { count },
});
const fact = (type, data = {}) => ({ stream: randomUUID(), version: 1, type, data });
const countOf = async (name) => (await database.manager.findOneBy(Tally, { name }))?.count;
const arrival = (type) =>
  eventually(() => {
    const event = received.find((candidate) => candidate.type === type);
    expect(event).toBeDefined();
    return event;
  });

beforeAll(async () => {
  servers = await startServers();
  const settings = readSettings({
    PLAYBUS_DATABASE_URL: servers.databaseUrl,
    PLAYBUS_NATS_URL: servers.natsUrl,
    PLAYBUS_SECRET_KEY: '0'.repeat(64),
    PLAYBUS_LOG_LEVEL: 'silent',
  });
  const storage = {
    tables: [Tally],
    migrations: [CreateTallies1798880000000],
    projections: [projectTally],
  };
  service = await startService(
    { name: 'triggering', consumer: 'triggering', ...storage, controllers: [Probe], providers: [] },
    settings,
    {},
  );
});

afterAll(async () => {
  await service?.stop();
  await servers?.stop();
});

describe('the log', () => {
  it('gives a version to one of many writers', async () => {
    const answers = await Promise.all(
      Array.from({ length: 50 }, (_, count) => append(tally('race', 1, count))),
    );
    expect(answers.filter((answer) => answer === 'committed')).toHaveLength(1);
    expect(await countOf('race')).toBe(answers.indexOf('committed'));
  });

  it('writes commits that arrive together in one transaction', async () => {
    await Promise.all(
      Array.from({ length: 200 }, (_, index) => append(tally(`group-${index}`, 1, 1))),
    );
    const sql =
      "SELECT count(*) AS events, count(DISTINCT xmin::text) AS transactions FROM log.events WHERE stream LIKE 'group-%'";
    expect(await database.query(sql)).toEqual([{ events: 200, transactions: 1 }]);
  });

  it('fails only the bad commit of a batch, and writes none of it', async () => {
    await append(tally('taken', 1, 1));
    const answers = await Promise.allSettled([
      append(tally('good-1', 1, 1)),
      append(tally('half', 1, 1), tally('negative', 1, -1)),
      append(tally('other-half', 1, 1), tally('taken', 1, 2)),
      append(tally('good-2', 1, 2)),
    ]);
    expect(answers.map(({ value, reason }) => value ?? reason.code)).toEqual([
      'committed',
      '23514',
      'conflict',
      'committed',
    ]);
    const counts = await Promise.all(
      ['good-1', 'half', 'other-half', 'taken', 'good-2'].map(countOf),
    );
    expect(counts).toEqual([1, undefined, undefined, 1, 2]);
    expect(await log.read(workspaceId, 'half')).toEqual([]);
  });

  it('projects several changes to one row in one commit', async () => {
    await append(tally('twice', 1, 1), tally('twice', 2, 5));
    await append(tally('gone', 1, 1), { stream: 'gone', version: 2, type: 'tally.dropped' });
    expect([await countOf('twice'), await countOf('gone')]).toEqual([5, undefined]);
  });

  it('performs an action once, and answers each repeat as it did the first', async () => {
    const increment = (key, contends) =>
      log.perform(
        { ...origin, key, args: {} },
        {
          contends,
          decide: async () => {
            const count = ((await log.last(workspaceId, 'counter'))?.version ?? 0) + 1;
            return { events: [tally('counter', count, count)], result: count };
          },
          recall: ({ detail }) => detail.count,
        },
      );
    const keys = Array.from({ length: 5 }, () => randomUUID());
    // Different names keep the callers from taking turns, as on different replicas.
    const results = await Promise.all(
      [...keys, ...keys].map((key, index) => increment(key, `${index}`)),
    );
    expect(results.slice(0, 5).toSorted()).toEqual([1, 2, 3, 4, 5]);
    expect(results.slice(5)).toEqual(results.slice(0, 5));
  });

  it("stamps an event with its own workspace's trigger set", async () => {
    await append({ stream: TRIGGER_SET_STREAM, version: 1, type: 'changed' });
    await Promise.all([
      append(fact('stamp.here')),
      log.append({ ...origin, workspaceId: randomUUID(), events: [fact('stamp.elsewhere')] }),
    ]);
    expect((await arrival('stamp.here')).triggerSet).toBe(1);
    expect((await arrival('stamp.elsewhere')).triggerSet).toBe(0);
  });
});

describe('a list of many events', () => {
  const ownId = randomUUID();
  const at = (seconds) => new Date(seconds * 1000).toISOString();
  // Three to a second. The last 2,000 are history that came late, and lie among the others.
  const FILL = `INSERT INTO log.events (position, time, workspace_id, version, trigger_set,
      schema_version, stream, type, subject_id, actor, data)
    SELECT nextval('log.positions'), to_timestamp(CASE WHEN n > 20000 THEN n * 7 % 6000 ELSE n / 3 END),
      $1, n, 0, 1, 'run:' || n % 2, CASE WHEN n % 1500 = 0 THEN 'rare' WHEN n < 5000 THEN 'old' ELSE 'new' END,
      CASE WHEN n % 101 = 0 THEN '1' END,
      json_strip_nulls(json_build_object('trace', n, 'privateTo', (ARRAY['ada', 'bo'])[n % 7])),
      CASE WHEN n % 10 <> 3 THEN '{}'::json END
    FROM generate_series(1, 22000) AS n`;
  const FILTERS: Partial<EventFilter>[] = [
    {},
    { typeRegex: '^rare$' },
    { typeRegex: '^old$', visibleTo: 'ada' },
    { since: at(700), until: at(6000), visibleTo: 'bo' },
    { typeRegex: '^(old|rare)$', since: at(1660) },
    { since: at(10), until: at(20) },
    { subjectId: '1' },
  ];

  async function expectPlainAnswers() {
    const all = await database.query(
      `SELECT position, time, type, subject_id, actor->>'privateTo' AS owner FROM log.events
       WHERE workspace_id = $1 AND data IS NOT NULL ORDER BY time DESC, position DESC`,
      [ownId],
    );
    for (const filter of FILTERS) {
      const { typeRegex = '', since = '', until = 'z', visibleTo, subjectId } = filter;
      const wanted = all
        .filter(({ type }) => type.match(typeRegex))
        .filter(({ time }) => time.toISOString() >= since && time.toISOString() < until)
        .filter(({ owner }) => !visibleTo || !owner || owner === visibleTo)
        .filter((event) => !subjectId || event.subject_id === subjectId);
      const read = async (cursor?) =>
        (await findEvents(database, { workspaceId: ownId, ...filter, limit: 5, cursor })) as Page<{
          id: number;
        }>;
      const first = await read();
      const second = await read(first.nextCursor);
      expect([filter, second.total, [...first.items, ...second.items].map(({ id }) => id)]).toEqual(
        [filter, wanted.length, wanted.slice(0, 10).map(({ position }) => position)],
      );
    }
  }

  it('is the same with and without tallies, also once events are pruned or changed', async () => {
    const tally = async () => {
      await new Tallier(database).takeTurn();
      const [counts] = await database.query(
        'SELECT count(*) AS tallies, (SELECT count(*) FROM log.stale_blocks) AS stale FROM log.tallies',
      );
      expect(counts.stale).toBe(0);
      expect(counts.tallies).toBeGreaterThan(10);
      expect(counts.tallies).toBeLessThan(100);
    };
    await database.query(FILL, [ownId]);
    await expectPlainAnswers();
    await tally();
    await expectPlainAnswers();
    const own = `WHERE workspace_id = '${ownId}' AND version`;
    await database.query(`DELETE FROM log.events ${own} BETWEEN 4000 AND 4600`);
    await database.query(`UPDATE log.events SET data = NULL ${own} = 15000`);
    await expectPlainAnswers();
    await tally();
    await expectPlainAnswers();
  });
});

it('sifts history by subject, counts the rest, and keeps pages small', async () => {
  const ownId = randomUUID();
  await database.query(
    `INSERT INTO log.events (position, time, workspace_id, version, trigger_set, schema_version,
       stream, type, actor, data)
     SELECT nextval('log.positions'), to_timestamp(n / 700), $1, n, 0, 1, 'sifted',
       CASE WHEN n > 3000 OR n % 500 = 0 THEN 'ship.docked' WHEN n % 2 = 0 THEN 'gull.docked' ELSE 'gull.left' END,
       '{}', '{}'
     FROM generate_series(1, 5000) AS n`,
    [ownId],
  );
  const connection = new KeyedConnection(servers.databaseUrl);
  const sift = { workspaceId: ownId, typeRegex: 'docked', subjects: ['ship'] };
  const pages = [];
  for await (const page of siftPages(connection, sift)) pages.push(page);
  await connection.close();
  const all = Array.from({ length: 5000 }, (_, index) => index + 1);
  expect(pages.flatMap(({ events }) => events.map(({ version }) => version))).toEqual(
    all.filter((n) => n > 3000 || n % 500 === 0),
  );
  expect(pages.reduce((sum, { passedOver }) => sum + passedOver, 0)).toBe(1494);
  expect(Math.max(...pages.map(({ events }) => events.length))).toBeLessThanOrEqual(1000);
});

describe('the bus', () => {
  it('delivers an event that is too large for a message', async () => {
    const data = { text: 'é'.repeat(900_000), id: 9007199254740993n };
    await append(fact('large.event', data));
    expect((await arrival('large.event')).data).toEqual(data);
  });

  it('carries requests and replies of any size, refusals and faults', async () => {
    const large = { text: 'x'.repeat(3_000_000), id: 9007199254740993n };
    expect(await bus.ask(echo, large)).toEqual(large);
    expect(await bus.ask(echo, 'refuse')).toStrictEqual(new Refusal('conflict', 'no', 'No.'));
    await expect(bus.ask(echo, 'crash')).rejects.toThrow('echo failed: a bug');
    await expect(bus.ask(defineRequest('entities', 'absent'), null)).rejects.toThrow(Unavailable);
  });

  it('retries a failing event alone, makes it a dead letter, and delivers it when asked', async () => {
    failing.add('poison.event');
    await Promise.all([append(fact('poison.event')), append(fact('sound.event'))]);
    await arrival('sound.event');
    const letters = new DeadLetters(database);
    const letter = await eventually(async () => {
      // Skips the pauses between the attempts.
      await database.query('UPDATE log.outbox SET due_at = now() WHERE failures > 0');
      const { items } = await letters.list({ workspaceId, limit: 10 });
      expect(items).toMatchObject([{ eventType: 'poison.event', error: 'cannot stomach this' }]);
      return items[0];
    });
    failing.clear();
    await letters.retry({ workspaceId, id: letter.id });
    await arrival('poison.event');
    expect((await letters.list({ workspaceId, limit: 10 })).total).toBe(0);
  });

  it('loses nothing when NATS is away and comes back empty, and then owes nothing', async () => {
    await servers.nats.stop();
    expect(await append(fact('while.away'))).toBe('committed');
    await servers.wipeNats();
    await arrival('while.away');
    await eventually(async () =>
      expect(await database.query('SELECT * FROM log.outbox')).toEqual([]),
    );
  });
});
