import type { Replay } from '@playbus/contracts';
import type { ScanKey } from '@playbus/event-store';
import type { TriggerHistory, TriggerSpan } from '@playbus/firing';
import type { Cursor } from './replay';

/** A short stretch of work on a replay. It changes `replay` and `cursor`, which are then logged. */
export interface Turn {
  workspaceId: string;
  replay: Replay;
  cursor: Cursor;
  history: TriggerHistory;
  /** The runs, or messages, that its rate still allows. It may end up below 0. */
  allowance: number;
  endsAt: number;
}

export function isOver({ allowance, endsAt }: Turn): boolean {
  return allowance <= 0 || Date.now() >= endsAt;
}

/** The triggers that take part now. A `count` worker looks at the present, and has no past to replay. */
export function liveSpans(history: TriggerHistory, targetId?: string): TriggerSpan[] {
  return history
    .at(history.version)
    .filter(({ target }) => targetId === undefined || target.id === targetId)
    .filter(({ status, trigger: { worker } }) => {
      return status === 'active' && worker?.enabled !== false && !worker?.count;
    });
}

export function targetOf({ automationId, playbookId }: Replay): string | undefined {
  return automationId ?? playbookId;
}

/** Progress goes by time, from the first event on, since counting the events would read them twice. */
export function reach({ replay, cursor }: Turn, { time, position }: ScanKey): void {
  const at = Date.parse(time);
  cursor.event = { time, position };
  cursor.firstAt ??= at;
  const share = (at - cursor.firstAt) / (Date.parse(replay.until) - cursor.firstAt);
  replay.progress = Math.floor(share * 100) / 100;
}
