import { Controller } from '@nestjs/common';
import { ConsumesEvents } from '@playbus/bus';
import type { LoggedEvent } from '@playbus/contracts';
import { RunNotices } from '../control/run-notices';
import { Firing } from '../fires/firing';
import { ScheduleTimers } from '../schedules/schedule-timers';
import { Waits } from '../waits/waits';

@Controller()
export class EventsController {
  constructor(
    private readonly firing: Firing,
    private readonly waits: Waits,
    private readonly timers: ScheduleTimers,
    private readonly notices: RunNotices,
  ) {}

  @ConsumesEvents()
  async consume(events: LoggedEvent[]): Promise<void> {
    // An event without data is a service's own business, which no trigger or wait may match.
    const shown = events.filter(({ data }) => data);
    await Promise.all([
      this.firing.fire(shown),
      this.waits.offer(shown),
      this.timers.noteChanges(events),
      this.notices.note(events),
    ]);
  }
}
