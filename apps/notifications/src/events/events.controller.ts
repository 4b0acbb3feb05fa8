import { Controller } from '@nestjs/common';
import { ConsumesEvents } from '@playbus/bus';
import type { LoggedEvent } from '@playbus/contracts';
import { Notices } from '../notices/notices';
import { Deliverer } from '../webhooks/deliverer';

/** Gets proposals, failed runs, and all public events of a workspace that has had a subscription. */
@Controller()
export class EventsController {
  constructor(
    private readonly notices: Notices,
    private readonly deliverer: Deliverer,
  ) {}

  @ConsumesEvents()
  async consume(events: LoggedEvent[]): Promise<void> {
    await Promise.all(
      events.flatMap((event) => [this.notices.hear(event), this.deliverer.enqueue(event)]),
    );
  }
}
