import type { Feature } from '@playbus/service';
import { EventRetention } from './event-retention';
import { EventTallies } from './event-tallies';
import { KeepActionKeys1799001000100 } from './keep-action-keys.migration';
import { RequestExpiry } from './request-expiry';

export const retention: Feature = {
  migrations: [KeepActionKeys1799001000100],
  providers: [EventRetention, EventTallies, RequestExpiry],
};
