import type { Feature } from '@playbus/service';
import { NeededEventsController } from './needed-events.controller';
import { RunRetention } from './run-retention';
import { ValueExpiry } from './value-expiry';

export const retention: Feature = {
  controllers: [NeededEventsController],
  providers: [RunRetention, ValueExpiry],
};
