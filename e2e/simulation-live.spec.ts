import { rmSync } from 'node:fs';
import { DAY_MS, HOUR_MS } from '@playbus/contracts';
import fc from 'fast-check';
import pg from 'pg';
import { eventually, scratchFolder, startPlaybus, startServers } from './harness';
import type { Api, Playbus, TestServers } from './harness';
import { TestClock } from './harness/clock';
import { applySteps, inNewWorkspace, ok } from './harness/flows';
import { simulate } from './harness/simulations';
import { type MailServer, startMailServer } from './harness/smtp-server';

// Every eight hours, ticks and timers fall due; an hour later, people and services act. No window
// below ends near either moment, so the seconds that live work takes decide nothing.
const ROUNDS = 9;
const BOATS = ['ada', 'bea', 'cleo'];
const boat = fc.constantFrom(...BOATS);
const window = fc.constantFrom('20_hours', '44_hours');
const rate = fc.tuple(fc.integer({ min: 1, max: 3 }), window).map((parts) => parts.join('/'));

const act = fc.oneof(
  { weight: 4, arbitrary: fc.record({ docks: boat, fee: fc.integer({ min: 0, max: 9 }) }) },
  { weight: 2, arbitrary: fc.record({ pays: boat }) },
  { weight: 3, arbitrary: fc.record({ moves: boat, to: fc.constantFrom('moored', 'adrift') }) },
  { weight: 1, arbitrary: fc.record({ toggles: boat }) },
);

const history = fc.record({
  rounds: fc.array(fc.array(act, { minLength: 2, maxLength: 3 }), {
    minLength: ROUNDS,
    maxLength: ROUNDS,
  }),
  perUser: rate,
  perRecipient: rate,
  leastFee: fc.integer({ min: 0, max: 4 }),
  patience: fc.constantFrom('7h', '15h'),
  recursion: fc.integer({ min: 1, max: 3 }),
  throttle: fc.integer({ min: 1, max: 3 }),
});
type History = typeof history extends fc.Arbitrary<infer Value> ? Value : never;

const draft = (recipient: string, body: string) => ({
  tool: 'draft_for_approval',
  recipient,
  subject: 'Harbour',
  body,
});
// Two drafts for one record, filed live before either is approved, would be duplicates.
const send = (recipient: string, body: string) => ({
  ...draft(recipient, body),
  tool: 'send_email',
});
const lookUp = {
  id: 'find',
  tool: 'query_collection',
  collection: 'boats',
  filter: 'id = {{ trigger.payload.subjectId }}',
};
const change = (entityId: string, properties: object) => ({
  tool: 'entity_update',
  entityId,
  properties,
});

function playbooks(one: History) {
  // Runs that wake together may come in any order, so only those that do not have a limit per user.
  const guardrails = {
    rate_limit_per_user: '1000/20_hours',
    rate_limit_per_recipient: one.perRecipient,
    exclude_recipients_in: ['opt_out'],
    allowed_recipients: ['quay.example'],
  };
  return {
    counting: {
      trigger: { type: 'event', event: 'boat.docked', filters: { fee: { $gte: one.leastFee } } },
      steps: [
        lookUp,
        change('{{ steps.find.boat.id }}', { visits: '{{ steps.find.boat.visits + 1 }}' }),
        draft('{{ steps.find.boat.email }}', 'Welcome, after {{ steps.find.boat.visits }} visits'),
      ],
      guardrails: { ...guardrails, rate_limit_per_user: one.perUser },
    },
    waiting: {
      trigger: {
        type: 'event',
        event: 'boat.docked',
        throttle: { limit: one.throttle, period: '20h', excess: 'skip' },
      },
      steps: [
        {
          id: 'paid',
          wait: {
            event: 'boat.paid',
            where: 'subjectId = {{ trigger.payload.subjectId }}',
            timeout: one.patience,
          },
        },
        lookUp,
        { if: 'steps.paid.timed_out', then: [send('{{ steps.find.boat.email }}', 'Please pay')] },
      ],
      guardrails,
    },
    chained: {
      trigger: {
        type: 'data_change',
        collection: 'boats',
        on: ['update'],
        where: "state = 'adrift' AND (changed('state') OR changed('alarms'))",
      },
      steps: [
        send('{{ trigger.record.email }}', 'Adrift'),
        change('{{ trigger.record.id }}', { alarms: '{{ trigger.record.alarms + 1 }}' }),
      ],
      guardrails: { ...guardrails, max_recursion: one.recursion },
    },
    scheduled: {
      trigger: { type: 'schedule', cron: '0 0,8,16 * * *', timezone: 'UTC' },
      steps: [
        {
          tool: 'query_collection',
          collection: 'boats',
          filter: "state = 'adrift' AND hours_since_state_changed_at >= 10",
        },
        draft('{{ step1.boat.email }}', 'Still adrift, visit {{ step1.boat.visits }}'),
      ],
      guardrails,
    },
  };
}

const addressOf = (id: string) => `${id}@${id === 'cleo' ? 'far' : 'quay'}.example`;

async function perform(api: Api, step: History['rounds'][number][number]) {
  if ('docks' in step)
    return ok(api.post('/events', { type: 'boat.docked', subjectId: step.docks, data: step }));
  if ('pays' in step) return ok(api.post('/events', { type: 'boat.paid', subjectId: step.pays }));
  if ('moves' in step)
    return ok(api.patch(`/entities/${step.moves}`, { properties: { state: step.to } }));
  const id = `not-${step.toggles}`;
  if ((await api.delete(`/entities/${id}`)).status === 200) return undefined;
  const properties = { email: addressOf(step.toggles).toUpperCase() };
  return ok(api.post('/entities', { id, profileSlug: 'opt_out', title: id, properties }));
}

let servers: TestServers;
let playbus: Playbus;
let database: pg.Client;
let mail: MailServer;
const folder = scratchFolder();
const clock = new TestClock(folder);

beforeAll(async () => {
  [servers, mail] = await Promise.all([startServers(), startMailServer()]);
  const env = { PLAYBUS_DATABASE_URL: servers.databaseUrl, PLAYBUS_NATS_URL: servers.natsUrl };
  playbus = await startPlaybus({
    env: {
      ...env,
      ...clock.env,
      PLAYBUS_SMTP_URL: mail.url,
      PLAYBUS_MAIL_FROM: 'office@quay.example',
      PLAYBUS_SECRET_KEY: 'ab'.repeat(32),
    },
  });
  database = new pg.Client(servers.databaseUrl);
  await database.connect();
});

afterAll(async () => {
  await database?.end();
  await playbus?.stop();
  await servers?.stop();
  await mail?.stop();
  rmSync(folder, { recursive: true, force: true });
});

function quiet() {
  return eventually(async () => {
    const { rowCount } = await database.query(
      `SELECT FROM log.outbox
       UNION ALL SELECT FROM execution.runs WHERE status = 'running' OR wake_at <= $1
       UNION ALL SELECT FROM triggering.schedules WHERE due_at <= $1 OR handled_until < $2
       UNION ALL SELECT FROM triggering.held_fires`,
      [new Date(clock.now()), new Date(clock.now() - (clock.now() % (8 * HOUR_MS)))],
    );
    return rowCount === 0;
  }, 60_000);
}

/** Approves each draft at once, as a simulation takes it to be, until nothing is left to do. */
async function settle(cases: { api: Api }[]) {
  for (let more = true; more;) {
    await quiet();
    const approved = cases.map(async ({ api }) => {
      const { proposals } = await ok(api.get('/proposals'));
      await Promise.all(proposals.map(({ id }: any) => ok(api.post(`/proposals/${id}/approve`))));
      return proposals.length > 0;
    });
    more = (await Promise.all(approved)).includes(true);
  }
}

it('finds the fires, drafts, recipients and blocks of live runs, over random histories', async () => {
  const start = Math.ceil(Date.now() / DAY_MS) * DAY_MS;
  await clock.jumpTo(playbus, start + HOUR_MS / 2);
  const cases = await Promise.all(
    fc.sample(history, { seed: 8, numRuns: 4 }).map(async (one) => {
      const api = await inNewWorkspace(playbus.api);
      for (const id of BOATS) {
        const properties = { email: addressOf(id), state: 'moored', visits: 0, alarms: 0 };
        await ok(api.post('/entities', { id, profileSlug: 'boat', title: id, properties }));
      }
      const ids: Record<string, string> = {};
      for (const [name, { steps, ...rest }] of Object.entries(playbooks(one)))
        ids[name] = await applySteps(api, steps, rest);
      return { api, ids, rounds: one.rounds };
    }),
  );
  for (let round = 0; round < ROUNDS; round++) {
    await clock.jumpTo(playbus, start + (8 * round + 1) * HOUR_MS);
    for (const turn of [0, 1, 2]) {
      await Promise.all(
        cases.map(
          ({ api, rounds }) => rounds[round]?.[turn] && perform(api, rounds[round]![turn]!),
        ),
      );
      await settle(cases);
    }
    await clock.jumpTo(playbus, start + 8 * (round + 1) * HOUR_MS + 20 * 60_000);
    await settle(cases);
  }

  const seen = new Set<string>();
  for (const { api, ids } of cases) {
    for (const [name, playbookId] of Object.entries(ids)) {
      const { runs } = await ok(api.get(`/runs?playbookId=${playbookId}&limit=500`));
      const log = await ok(api.get(`/actions?playbookId=${playbookId}&verb=email.send&limit=500`));
      const statuses: Record<string, number> = {};
      for (const { status } of runs) statuses[status] = (statuses[status] ?? 0) + 1;
      const hourOf = (time: string) => Math.floor((Date.parse(time) - start) / HOUR_MS);
      const live = log.actions.map(
        ({ createdAt, recipients, args, reason }: any) =>
          `${hourOf(createdAt)} ${recipients} ${args.body}: ${reason ?? 'drafted'}`,
      );

      const simulation = await simulate(api, { playbookId, days: 3 });
      const { actions } = await ok(api.get(`/simulations/${simulation.id}/actions?limit=500`));
      const simulated = actions
        .filter(({ verb }: any) => verb === 'email.send')
        .map(
          ({ at, recipient, message, reason }: any) =>
            `${hourOf(at)} ${recipient} ${message}: ${reason ?? 'drafted'}`,
        );

      const drafts = live.filter((line: string) => line.endsWith('drafted')).length;
      const { fires, draftCount, blocked } = simulation;
      expect({ name, fires, runs: simulation.runs, actions: simulated.sort() }).toEqual({
        name,
        fires: runs.length,
        runs: statuses,
        actions: live.sort(),
      });
      expect([draftCount, blocked]).toEqual([drafts, live.length - drafts]);
      if (drafts > 0) seen.add(name);
      for (const { guardrail } of simulation.guardrails) seen.add(guardrail);
    }
  }
  expect([...seen].sort()).toEqual([
    ...['allowed_recipients', 'chained', 'counting', 'exclude_recipients_in', 'max_recursion'],
    ...['rate_limit_per_recipient', 'rate_limit_per_user', 'scheduled', 'throttle', 'waiting'],
  ]);
});
