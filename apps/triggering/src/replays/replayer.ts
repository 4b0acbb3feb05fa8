import {
  Injectable,
  Logger,
  type OnApplicationBootstrap,
  type OnModuleDestroy,
} from '@nestjs/common';
import { Loop } from '@playbus/bus';
import type { ById } from '@playbus/contracts';
import { type Decision, EventLog, isOutage, KeyedConnection } from '@playbus/event-store';
import { TriggerSets } from '../matching/trigger-sets';
import { EventTurns } from './event-turns';
import { PublishingTurns } from './publishing-turns';
import { ended, replayEvent, type ReplayState, replayStream } from './replay';
import { TickTurns } from './tick-turns';
import type { Turn } from './turn';

const PAUSE_MS = 200;
/** What a kill can cost, and how long a cancellation can take. */
const TURN_MS = 500;
/** A turn starts this share of a second's runs. */
const TURNS_A_SECOND = 4;

const CLAIM = `UPDATE triggering.replays SET due_at = $1::timestamptz + interval '5 seconds'
  WHERE id = (
    SELECT id FROM triggering.replays WHERE due_at <= $1 ORDER BY due_at LIMIT 1 FOR UPDATE SKIP LOCKED
  )
  RETURNING id, workspace_id AS "workspaceId"`;

/**
 * Works on replays in short turns, each of which ends in an event with the cursor and the counts.
 * Any replica takes the next turn, and takes again one that was cut short.
 */
@Injectable()
export class Replayer implements OnApplicationBootstrap, OnModuleDestroy {
  private readonly logger = new Logger(Replayer.name);
  private loop?: Loop;
  private stopping = false;

  constructor(
    private readonly connection: KeyedConnection,
    private readonly log: EventLog,
    private readonly triggerSets: TriggerSets,
    private readonly events: EventTurns,
    private readonly ticks: TickTurns,
    private readonly publishing: PublishingTurns,
  ) {}

  onApplicationBootstrap(): void {
    this.loop = new Loop('replay', PAUSE_MS, async () => {
      while (!this.stopping) {
        const [due] = await this.connection.query<ById>('claim-replay', CLAIM, [new Date()]);
        if (!due) return;
        await this.advance(due);
      }
    });
  }

  async onModuleDestroy(): Promise<void> {
    this.stopping = true;
    await this.loop?.stop();
  }

  private async advance({ workspaceId, id }: ById): Promise<void> {
    const stream = replayStream(id);
    let taken: { from: number; state: ReplayState } | undefined;
    await this.log.execute(
      { workspaceId, actor: { kind: 'system' } },
      {
        contends: stream,
        decide: async () => {
          const last = await this.log.last<ReplayState>(workspaceId, stream);
          const { version = 0, detail } = last ?? {};
          const log = (state: ReplayState): Decision<undefined> => ({
            events: [replayEvent(state, version + 1)],
            result: undefined,
          });
          if (!taken && detail?.replay.status === 'running') {
            taken = { from: version, state: await this.takeTurn(workspaceId, detail) };
            return log(taken.state);
          }
          // It was cancelled during the turn, whose runs have started all the same.
          if (taken?.from === version - 1 && detail?.replay.status === 'cancelled')
            return log(ended(taken.state, 'cancelled', detail.replay.completedAt ?? ''));
          return { events: [], result: undefined };
        },
      },
    );
  }

  private async takeTurn(workspaceId: string, state: ReplayState): Promise<ReplayState> {
    const { replay, cursor } = state;
    const began = Date.now();
    const allowance = Math.ceil(replay.rate / TURNS_A_SECOND);
    try {
      const history = await this.triggerSets.now(workspaceId);
      const endsAt = Date.now() + TURN_MS;
      const turn: Turn = { workspaceId, replay, cursor, history, allowance, endsAt };
      if (await this.work(turn)) return ended(state, 'completed', new Date().toISOString());
      // Being noticed a little late does not slow it down, and being noticed much later is no credit.
      const from = Math.max(Date.parse(state.dueAt), began - PAUSE_MS);
      const spentMs = ((allowance - turn.allowance) / replay.rate) * 1000;
      return { ...state, dueAt: new Date(Math.max(from + spentMs, Date.now())).toISOString() };
    } catch (error) {
      if (isOutage(error)) throw error;
      this.logger.error(error);
      return ended(state, 'failed', new Date().toISOString(), (error as Error).message);
    }
  }

  private async work(turn: Turn): Promise<boolean> {
    const { subject } = turn.replay;
    if (subject) return this.publishing.take(turn, subject);
    if (!turn.cursor.tick && !(await this.events.take(turn))) return false;
    return this.ticks.take(turn);
  }
}
