import { Injectable } from '@nestjs/common';
import { readAtScrape } from '@playbus/telemetry';
import { DataSource } from 'typeorm';

const GAUGES = {
  playbus_approvals_waiting: { help: 'Proposals that wait for a decision.' },
  playbus_approvals_oldest_seconds: { help: 'The age of the oldest of those proposals.' },
};

@Injectable()
export class ApprovalGauges {
  constructor(database: DataSource) {
    readAtScrape('approvals', GAUGES, async () => {
      const [row] = await database.query<[Record<keyof typeof GAUGES, number>]>(
        `SELECT count(*) AS playbus_approvals_waiting,
           greatest(extract(epoch FROM now() - min(created_at)), 0)::float
             AS playbus_approvals_oldest_seconds
         FROM governance.proposals WHERE status = 'pending'`,
      );
      return row;
    });
  }
}
