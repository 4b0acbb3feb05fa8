import type { Feature } from '@playbus/service';
import { PastAttempts } from './attempts';
import { CreateReplays1799000000800 } from './create-replays.migration';
import { EventTurns } from './event-turns';
import { PublishingTurns } from './publishing-turns';
import { Refiring } from './refiring';
import { projectReplays, ReplayRow } from './replay.table';
import { Replayer } from './replayer';
import { ReplaysController } from './replays.controller';
import { TickTurns } from './tick-turns';

export const replays: Feature = {
  tables: [ReplayRow],
  migrations: [CreateReplays1799000000800],
  projections: [projectReplays],
  controllers: [ReplaysController],
  providers: [EventTurns, PastAttempts, PublishingTurns, Refiring, Replayer, TickTurns],
};
