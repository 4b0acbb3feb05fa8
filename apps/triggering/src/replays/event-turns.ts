import { Injectable } from '@nestjs/common';
import type { LoggedEvent } from '@playbus/contracts';
import { KeyedConnection, type ScanKey, scanPages, siftPages } from '@playbus/event-store';
import { requestRun, runIdFor, type TriggerSpan } from '@playbus/firing';
import { Settings } from '@playbus/service';
import { patternRegex } from '@playbus/triggers';
import type { Attempts } from './attempts';
import { type Candidate, isOwed, Refiring } from './refiring';
import { isOver, liveSpans, reach, targetOf, type Turn } from './turn';

const DRY_PAGES_AHEAD = 3;
/** How many pages are joined for a burst to end. They start together, whatever the rate. */
const BURST_PAGES = 4;

interface Matched {
  event: LoggedEvent;
  candidates: Candidate[];
  needBackfill: number;
}

interface Stretch {
  matched: Matched[];
  reached: ScanKey;
  /** Events that no trigger could match, which a dry replay only counts. */
  passedOver?: number;
}

interface Page extends Stretch {
  /** For all the candidates, in order. */
  looks: Promise<Attempts[]>;
}

/** When the debounces that an event meets would let their runs go, if no other event came. */
function quietAt(event: LoggedEvent, candidates: Candidate[]): number {
  const periods = candidates.flatMap(({ span }) => span.trigger.control?.debounce?.periodMs ?? []);
  return periods.length > 0 ? Date.parse(event.time) + Math.max(...periods) : -Infinity;
}

/** The first segments of the types that the triggers match, unless one of them takes any. */
function subjectsOf(spans: TriggerSpan[]): string[] | undefined {
  const subjects = new Set(spans.flatMap(({ trigger }) => trigger.eventPattern.split('.', 1)));
  return subjects.has('*') ? undefined : [...subjects];
}

/** Joins each page that ends inside a burst to the next, since a lane lets go of what it has. */
async function* inWholeBursts(pages: AsyncIterable<Stretch>): AsyncGenerator<Stretch> {
  let held: Stretch[] = [];
  let burstEndsAt = -Infinity;
  const joined = (): Stretch => ({
    matched: held.flatMap(({ matched }) => matched),
    reached: (held.at(-1) as Stretch).reached,
  });
  for await (const page of pages) {
    for (const { event, candidates } of page.matched)
      burstEndsAt = Math.max(burstEndsAt, quietAt(event, candidates));
    if (held.push(page) < BURST_PAGES && Date.parse(page.reached.time) < burstEndsAt) continue;
    yield joined();
    held = [];
  }
  if (held.length > 0) yield joined();
}

/** Feeds a replay's events to today's triggers. */
@Injectable()
export class EventTurns {
  constructor(
    private readonly connection: KeyedConnection,
    private readonly refiring: Refiring,
    private readonly settings: Settings,
  ) {}

  /** Resolves with whether the last event is done. */
  async take(turn: Turn): Promise<boolean> {
    const ahead = turn.replay.mode === 'dry' ? DRY_PAGES_AHEAD : 1;
    const waiting: Page[] = [];
    // Later pages are matched while the fires of earlier ones are being looked up.
    for await (const page of this.pages(turn)) {
      if (waiting.push(page) <= ahead) continue;
      await this.settle(turn, waiting.shift() as Page);
      if (!isOver(turn)) continue;
      // A dry replay has no rate to keep, so it need not look these up a second time.
      if (turn.replay.mode === 'dry') for (const rest of waiting) await this.settle(turn, rest);
      return false;
    }
    for (const page of waiting) if (!(await this.settle(turn, page))) return false;
    return true;
  }

  private async *pages(turn: Turn): AsyncGenerator<Page> {
    const { workspaceId, replay } = turn;
    const stretches = this.stretches(turn);
    for await (const stretch of replay.mode === 'dry' ? stretches : inWholeBursts(stretches)) {
      const candidates = stretch.matched.flatMap((one) => one.candidates);
      const looks = this.refiring.look(workspaceId, replay, candidates);
      looks.catch(() => undefined);
      yield { ...stretch, looks };
    }
  }

  private async *stretches(turn: Turn): AsyncGenerator<Stretch> {
    const { workspaceId, replay, cursor, history } = turn;
    const { since, until, type } = replay;
    const spans = liveSpans(history, targetOf(replay));
    const match = this.matcher(turn, new Set(spans.map(({ trigger }) => trigger.id)));
    const scan = {
      workspaceId,
      since,
      until,
      typeRegex: type && patternRegex(type),
      after: cursor.event,
      withDetail: spans.some(({ trigger }) => trigger.on),
    };
    // A turn that the rate ends early should not read far ahead, but a debounce needs its bursts whole.
    const isShort = !spans.some(({ trigger }) => trigger.control?.debounce);
    const pages =
      replay.mode === 'dry'
        ? siftPages(this.connection, { ...scan, subjects: subjectsOf(spans) })
        : scanPages(this.connection, { ...scan, stride: isShort ? turn.allowance : undefined });
    for await (const { events, ...page } of pages) yield { ...page, matched: events.map(match) };
  }

  private matcher({ replay, history }: Turn, live: Set<string>): (event: LoggedEvent) => Matched {
    const { recursion } = this.settings.limits;
    const known = new Map<number, Set<string>>();
    const existing = (version: number): Set<string> => {
      const ids =
        known.get(version) ?? new Set(history.at(version).map(({ trigger }) => trigger.id));
      known.set(version, ids);
      return ids;
    };
    return (event) => {
      const spans = history
        .match({ ...event, triggerSet: history.version })
        .filter(({ trigger }) => live.has(trigger.id));
      const admitted = replay.backfill
        ? spans
        : spans.filter(
            ({ trigger }) => !event.actor.imported && existing(event.triggerSet).has(trigger.id),
          );
      const candidates = admitted.map((span): Candidate => ({
        span,
        event,
        runId: runIdFor(event, span.trigger.id),
        request: () => requestRun(event, span, recursion),
      }));
      return { event, candidates, needBackfill: spans.length - admitted.length };
    };
  }

  /** Takes as much of a page as the rate allows, and resolves with whether that was all of it. */
  private async settle(
    turn: Turn,
    { matched, reached, looks, passedOver = 0 }: Page,
  ): Promise<boolean> {
    const { workspaceId, replay } = turn;
    const attempts = await looks;
    const taken: Candidate[] = [];
    let events = 0;
    let burstEndsAt = -Infinity;
    for (const { event, candidates, needBackfill } of matched) {
      // To stop in the middle of what a debounce gathers would make two runs of one.
      if (turn.allowance <= 0 && Date.parse(event.time) >= burstEndsAt) break;
      events++;
      replay.needBackfill += needBackfill;
      for (const candidate of candidates) {
        if (!isOwed(replay, attempts[taken.push(candidate) - 1] as Attempts)) continue;
        turn.allowance--;
        burstEndsAt = Math.max(burstEndsAt, quietAt(event, [candidate]));
      }
    }
    await this.refiring.settle(workspaceId, replay, taken, attempts);
    replay.events += events + passedOver;
    if (matched[0]) reach(turn, matched[0].event);
    const isWhole = events === matched.length;
    reach(turn, isWhole ? reached : (matched[events - 1] as Matched).event);
    return isWhole;
  }
}
