import {
  overtaking,
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { CreateLanes1798890000000 } from './control/create-lanes.migration';
import { HeldRow, LaneCheckRow, projectHeld } from './control/held.table';
import { LaneChecks } from './control/lane-checks';
import { Lanes } from './control/lanes';
import { DecisionsController } from './decisions/decisions.controller';
import { RunNotices } from './control/run-notices';
import { EventsController } from './events/events.controller';
import { Chains } from './fires/chains';
import { FiresController } from './fires/fires.controller';
import { Firing } from './fires/firing';
import { TriggerSets } from './matching/trigger-sets';
import { Clock } from './schedules/clock';
import { CreateSchedules1798890000001 } from './schedules/create-schedules.migration';
import { ScheduleTimers } from './schedules/schedule-timers';
import { CreateWaits1798880000000 } from './waits/create-waits.migration';
import { Waits } from './waits/waits';
import { WaitsController } from './waits/waits.controller';
import { Counts } from './workers/counts';
import { replays } from './replays/replays.feature';
import { retention } from './retention/retention.feature';

export function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  return startService(
    {
      name: 'triggering',
      consumer: 'triggering',
      tables: [HeldRow, LaneCheckRow],
      migrations: [
        CreateWaits1798880000000,
        CreateLanes1798890000000,
        CreateSchedules1798890000001,
      ],
      projections: [projectHeld],
      features: [retention, replays],
      controllers: [DecisionsController, EventsController, FiresController, WaitsController],
      providers: [
        overtaking('triggering', EventsController),
        Chains,
        Counts,
        Clock,
        Firing,
        LaneChecks,
        Lanes,
        RunNotices,
        ScheduleTimers,
        TriggerSets,
        Waits,
      ],
    },
    settings,
    options,
  );
}
