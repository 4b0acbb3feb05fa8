import type { Feature } from '@playbus/service';
import { ActionRetention } from './action-retention';
import { NeededRunsController } from './needed-runs.controller';

export const retention: Feature = {
  controllers: [NeededRunsController],
  providers: [ActionRetention],
};
