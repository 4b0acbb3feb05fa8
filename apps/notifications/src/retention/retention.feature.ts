import type { Feature } from '@playbus/service';
import { DeliveryRetention } from './delivery-retention';
import { UndeliveredController } from './undelivered.controller';

export const retention: Feature = {
  controllers: [UndeliveredController],
  providers: [DeliveryRetention],
};
