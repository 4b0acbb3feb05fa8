import { Controller } from '@nestjs/common';
import { ConsumesEvents } from '@playbus/bus';
import type { LoggedEvent } from '@playbus/contracts';
import { Firing } from './fires/firing';
import { Waits } from './waits/waits';

@Controller()
export class EventsController {
  constructor(
    private readonly firing: Firing,
    private readonly waits: Waits,
  ) {}

  @ConsumesEvents()
  async consume(events: LoggedEvent[]): Promise<void> {
    await Promise.all([this.firing.fire(events), this.waits.offer(events)]);
  }
}
