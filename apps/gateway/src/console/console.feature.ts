import type { Feature } from '@playbus/service';
import { LiveController } from './live.controller';
import { serveConsole } from './serve-console';
import { StatsController } from './stats.controller';

export const webConsole: Feature = {
  controllers: [LiveController, StatsController],
  serve: serveConsole,
};
