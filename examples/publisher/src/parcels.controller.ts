import { randomUUID } from 'node:crypto';
import { Controller, Param, Post } from '@nestjs/common';
import { PlaybusClient } from 'playbus/client';
import { Inlet } from './inlet';

@Controller('parcels/:parcel')
export class ParcelsController {
  constructor(
    private readonly playbus: PlaybusClient,
    private readonly inlet: Inlet,
  ) {}

  /** Over NATS, which takes scans also while Playbus's database is away. */
  @Post('scans/:depot')
  async scan(@Param('parcel') parcel: string, @Param('depot') depot: string): Promise<object> {
    const id = randomUUID();
    await this.inlet.publish('parcel.scanned', id, { parcel, depot });
    return { id };
  }

  /** Over HTTP, whose answer means committed. A parcel is delivered once, so it makes the id. */
  @Post('delivery')
  async deliver(@Param('parcel') parcel: string): Promise<object> {
    const { events } = await this.playbus.events.publish({
      id: `delivered-${parcel}`,
      type: 'parcel.delivered',
      subjectId: parcel,
      data: { parcel },
    });
    return events[0];
  }
}
