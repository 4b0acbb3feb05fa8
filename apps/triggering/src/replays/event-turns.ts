import { Injectable } from '@nestjs/common';
import type { LoggedEvent } from '@playbus/contracts';
import { KeyedConnection, type ScanKey, scanPages } from '@playbus/event-store';
import { requestRun, runIdFor } from '@playbus/firing';
import { Settings } from '@playbus/service';
import { patternRegex } from '@playbus/triggers';
import type { Attempts } from './attempts';
import { type Candidate, isOwed, Refiring } from './refiring';
import { isOver, liveSpans, reach, targetOf, type Turn } from './turn';

const DRY_PAGES_AHEAD = 3;

interface Matched {
  event: LoggedEvent;
  candidates: Candidate[];
  needBackfill: number;
}

interface Page {
  matched: Matched[];
  reached: ScanKey;
  /** For all the candidates, in order. */
  looks: Promise<Attempts[]>;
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
      if (isOver(turn)) return false;
    }
    for (const page of waiting) if (!(await this.settle(turn, page))) return false;
    return true;
  }

  private async *pages(turn: Turn): AsyncGenerator<Page> {
    const { workspaceId, replay, cursor, history } = turn;
    const { since, until, type } = replay;
    const spans = liveSpans(history, targetOf(replay));
    const match = this.matcher(turn, new Set(spans.map(({ trigger }) => trigger.id)));
    // A turn that the rate ends early should not read far ahead, but a debounce needs its bursts whole.
    const isShort =
      replay.mode !== 'dry' && !spans.some(({ trigger }) => trigger.control?.debounce);
    for await (const { events, reached } of scanPages(this.connection, {
      workspaceId,
      since,
      until,
      typeRegex: type && patternRegex(type),
      after: cursor.event,
      stride: isShort ? turn.allowance : undefined,
      withDetail: spans.some(({ trigger }) => trigger.on),
    })) {
      const matched = events.map(match);
      const candidates = matched.flatMap((one) => one.candidates);
      const looks = this.refiring.look(workspaceId, replay, candidates);
      looks.catch(() => undefined);
      yield { matched, reached, looks };
    }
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
  private async settle(turn: Turn, { matched, reached, looks }: Page): Promise<boolean> {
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
        const periodMs = candidate.span.trigger.control?.debounce?.periodMs;
        if (periodMs) burstEndsAt = Math.max(burstEndsAt, Date.parse(event.time) + periodMs);
      }
    }
    await this.refiring.settle(workspaceId, replay, taken, attempts);
    replay.events += events;
    if (matched[0]) reach(turn, matched[0].event);
    const isWhole = events === matched.length;
    reach(turn, isWhole ? reached : (matched[events - 1] as Matched).event);
    return isWhole;
  }
}
