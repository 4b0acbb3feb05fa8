import {
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { EventsController } from './events.controller';
import { Chains } from './fires/chains';
import { FiresController } from './fires/fires.controller';
import { Firing } from './fires/firing';
import { TriggerSets } from './matching/trigger-sets';
import { CreateWaits1798880000000 } from './waits/create-waits.migration';
import { Waits } from './waits/waits';
import { WaitsController } from './waits/waits.controller';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'triggering',
      consumer: 'triggering',
      tables: [],
      migrations: [CreateWaits1798880000000],
      projections: [],
      controllers: [EventsController, FiresController, WaitsController],
      providers: [Chains, Firing, TriggerSets, Waits],
    },
    settings,
    options,
  );
}
