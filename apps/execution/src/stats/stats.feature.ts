import type { Feature } from '@playbus/service';
import { IndexLists1799002000100 } from './index-lists.migration';
import { IndexPrivateRuns1799000910000 } from './index-private-runs.migration';
import { RunCountsController } from './run-counts.controller';

export const stats: Feature = {
  controllers: [RunCountsController],
  migrations: [IndexPrivateRuns1799000910000, IndexLists1799002000100],
};
