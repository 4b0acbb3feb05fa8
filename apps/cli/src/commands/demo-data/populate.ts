import type { NewEvent, PlaybusClient } from '@playbus/client';
import { type Evidence, stringifyJson } from '@playbus/contracts';
import { DEMO_USERS, generateMonth } from './month';

const LAST_ORDER = 'T-2004';

/** What happens today, live: runs that complete, drafts that wait, and two runs that fail. */
const TODAY: NewEvent[] = [
  paid('T-2001', { customer: 'Cleo Specimen', total: 780 }),
  paid('T-2002', { customer: 'Gus Pretend', total: 2350 }),
  paid('T-2003', { total: 910 }),
  declined('T-2005', { email: 'bo.example@example.com', amount: 145, reason: 'card expired' }),
  declined('T-2006', { email: 'eli.madeup@example.com', amount: 62, reason: 'insufficient funds' }),
  declined('T-2007', { amount: 310, reason: 'card reported lost' }),
  paid(LAST_ORDER, { customer: 'Hana Sample', total: 95 }),
];

const TRADE_ACCOUNT = 'Open a trade account';

/** The companies that are opening an account: the stages that each has entered, and its credit check. */
const APPLICANTS: { company: number; stages: string[]; credit?: Evidence[string] }[] = [
  { company: 2, stages: [] },
  { company: 7, stages: [] },
  { company: 9, stages: ['checking'] },
  { company: 16, stages: ['checking'], credit: { passed: false, detail: 'Two invoices overdue.' } },
  { company: 19, stages: ['checking', 'terms'], credit: { passed: true, detail: 'Rated A.' } },
  { company: 22, stages: ['on_hold'] },
];

function paid(number: string, data: NewEvent['data']): NewEvent {
  return { id: `demo-${number}`, type: 'order.paid', subjectId: number, data: { number, ...data } };
}

function declined(number: string, data: NewEvent['data']): NewEvent {
  return { ...paid(number, data), type: 'payment.failed' };
}

/**
 * Gives the demo its users and its month, up to the workspace's creation. Resolves with whether
 * they were new. The same lines come out each time, so a load that was cut short can be repeated.
 */
export async function loadHistory(client: PlaybusClient, createdAt: string): Promise<boolean> {
  if ((await client.events.list({ subjectId: LAST_ORDER })).total > 0) return false;
  const { items: users } = await client.users.list();
  for (const user of DEMO_USERS)
    if (!users.some(({ handle }) => handle === user.handle)) await client.users.create(user);
  const lines = generateMonth(Date.parse(createdAt)).map((line) => stringifyJson(line));
  await client.imports.run(lines.join('\n'));
  return true;
}

async function openAccounts({ playbooks, sessions }: PlaybusClient): Promise<void> {
  for (const { company, stages, credit } of APPLICANTS) {
    const { session } = await playbooks.run(TRADE_ACCOUNT, { subjectId: `company-${company}` });
    if (!session.id) continue;
    if (credit) await sessions.postEvidence(session.id, { credit });
    for (const stage of stages) await sessions.move(session.id, stage);
  }
}

/** Needs the examples. Its last event is what marks the demo as loaded. */
export async function startToday(client: PlaybusClient): Promise<void> {
  await client.playbooks.run('Nudge stalled deals');
  await openAccounts(client);
  await client.events.publish(TODAY);
}
