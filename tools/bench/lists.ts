import type { Driver } from './driver';
import { millisecondsOf } from './timing';

const AS_THE_CONSOLE = 'countUpTo=10000';

/** Each list of the console, with the filters that it has for what piles up. */
function lists(playbookId: string, run: { id: string; eventId: string }): string[] {
  const hourAgo = new Date(Date.now() - 3_600_000).toISOString();
  const filters = {
    stats: [],
    activity: [],
    runs: [
      ...['status=completed', 'status=failed', `playbookId=${playbookId}`, `since=${hourAgo}`],
      `automationId=${playbookId}`,
      ...['subjectId=c1', `parentRunId=${run.id}`, 'q=nothing', 'q=-', `q=${run.eventId}`],
    ],
    'focus-sessions': ['status=active', 'status=closed', `playbookId=${playbookId}`],
    actions: [
      ...[`runId=${run.id}`, `playbookId=${playbookId}`, `since=${hourAgo}`],
      ...['verb=email.send', 'outcome=auto_executed', 'q=nothing'],
    ],
    entities: ['', '&q=nobody', '&q=customer', '&q=mer 123', '&filter=n = 7', '&filter=n > 7'].map(
      (more) => `profileSlug=customer${more}`,
    ),
    events: [
      ...['type=bench.*', 'type=entity.*', 'type=none.*', `since=${hourAgo}`, `until=${hourAgo}`],
      ...['subjectId=c1', `subjectId=${run.id}`],
    ],
    proposals: ['status=pending'],
    notifications: ['status=unread'],
  };
  const others = `kinds entities/c1/history playbooks automations questions channels simulations
    replays dead-letters capabilities webhooks webhook-sources secrets users keys`;
  return [
    ...Object.entries(filters).flatMap(([path, queries]) =>
      ['', ...queries].map((query) => `/${path}?${query}`),
    ),
    ...others.split(/\s+/).map((path) => `/${path}?`),
  ];
}

/** The median of five in milliseconds, or nothing if the list is not for this caller. */
async function timeList(driver: Driver, list: string): Promise<number | undefined> {
  const read = (): Promise<unknown> => driver.get(encodeURI(list));
  const samples = [];
  try {
    while (samples.length < 5) samples.push(await millisecondsOf(read));
  } catch (error) {
    if ((error as Error).cause === 403) return undefined;
    throw error;
  }
  return Math.round(samples.sort((left, right) => left - right)[2] as number);
}

/** For an admin and a member, as the console asks and with an exact total. Slowest first. */
export async function timeLists(admin: Driver, playbookId: string): Promise<object[]> {
  const member = await admin.asNewMember();
  const [run] = (await admin.get('/runs?limit=1&countUpTo=1')).runs;
  const rows = [];
  for (const list of lists(playbookId, run)) {
    const paged = /^\/(stats|webhooks)\?/.test(list) ? list : `${list}&${AS_THE_CONSOLE}`;
    const times = {
      console: await timeList(admin, paged),
      exact: await timeList(admin, list),
      'member: console': await timeList(member, paged),
      'member: exact': await timeList(member, list),
    };
    const slowest = Math.max(...Object.values(times).map((ms) => ms ?? 0));
    rows.push({ slowest, row: { list: list.slice(0, 50), ...times } });
  }
  return rows.sort((left, right) => right.slowest - left.slowest).map(({ row }) => row);
}
