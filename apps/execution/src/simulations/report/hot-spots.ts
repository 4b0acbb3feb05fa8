import { counted, type HotSpot, type SimulatedDay, type Workload } from '@playbus/contracts';

/** In one day: messages to one recipient, decisions for one person, and fires. */
const HOT = { recipient: 5, approver: 20, fires: 100 };
/** A day's fires stand out when they are this many times those of the middle day. */
const BURST = 5;
const MAX_HOT_SPOTS = 20;

const NOUNS = new Map([
  ['email.send', 'email'],
  ['sms.send', 'text message'],
  ['notification.create', 'notification'],
]);

interface Messages {
  count: number;
  blocked: number;
  noun: string;
}

function worst(spots: HotSpot[]): HotSpot[] {
  return spots.sort((left, right) => right.count - left.count).slice(0, MAX_HOT_SPOTS);
}

/** Counts the messages to each recipient, for one day at a time. Those that were blocked count. */
export class Recipients {
  private day = '';
  private readonly today = new Map<string, Messages>();
  private earlier: HotSpot[] = [];

  count(day: string, recipient: string, verb: string, blocked: boolean): void {
    if (day !== this.day) {
      this.earlier = this.hotSpots();
      this.today.clear();
      this.day = day;
    }
    const noun = NOUNS.get(verb) ?? 'message';
    const messages = this.today.get(recipient) ?? { count: 0, blocked: 0, noun };
    if (messages.count++ === 0) this.today.set(recipient, messages);
    if (blocked) messages.blocked++;
    if (messages.noun !== noun) messages.noun = 'message';
  }

  hotSpots(): HotSpot[] {
    const { day } = this;
    const spots = [...this.earlier];
    for (const [subject, { count, blocked, noun }] of this.today) {
      if (count < HOT.recipient) continue;
      const stopped = blocked > 0 ? `, of which guardrails stop ${blocked}` : '';
      const message = `${counted(count, noun)} to ${subject} on ${day}${stopped}.`;
      spots.push({ kind: 'recipient', day, subject, count, blocked, message });
    }
    return worst(spots);
  }
}

export function busyApprovers({ perUser }: Workload): HotSpot[] {
  const spots = perUser.flatMap(({ handle: subject, perDay }) =>
    perDay
      .filter(({ approvals }) => approvals >= HOT.approver)
      .map(({ day, approvals: count }): HotSpot => {
        const message = `${count} approvals for ${subject} on ${day}.`;
        return { kind: 'approver', day, subject, count, blocked: 0, message };
      }),
  );
  return worst(spots);
}

export function bursts(days: SimulatedDay[]): HotSpot[] {
  const usual = days.map(({ fires }) => fires).sort((a, b) => a - b)[days.length >> 1] ?? 0;
  const spots = days
    .filter(({ fires }) => fires >= HOT.fires && fires >= BURST * usual)
    .map(({ day, fires: count }): HotSpot => {
      const message = `${count} fires on ${day}, against ${usual} on a usual day.`;
      return { kind: 'fires', day, subject: null, count, blocked: 0, message };
    });
  return worst(spots);
}
