import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { findUndeliveredStreams } from '@playbus/contracts';
import { DataSource } from 'typeorm';

@Controller()
export class UndeliveredController {
  constructor(private readonly database: DataSource) {}

  @Answers(findUndeliveredStreams)
  async find({ streams }: { streams: string[] }): Promise<string[]> {
    const rows = await this.database.query<{ stream: string }[]>(
      `SELECT DISTINCT event ->> 'stream' AS stream FROM notifications.webhook_deliveries
       WHERE due_at IS NOT NULL AND event ->> 'stream' = ANY($1)`,
      [streams],
    );
    return rows.map(({ stream }) => stream);
  }
}
