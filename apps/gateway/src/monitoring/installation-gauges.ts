import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { SERVICE_NAMES } from '@playbus/contracts';
import { readBacklog, silentServices } from '@playbus/service';
import { readAtScrape } from '@playbus/telemetry';
import { DataSource } from 'typeorm';

const label = 'consumer';

const LOG_GAUGES = {
  playbus_consumer_lag_events: { label, help: 'Logged events that a consumer has yet to handle.' },
  playbus_consumer_lag_seconds: { label, help: 'The age of the oldest of those events.' },
  playbus_dead_letters: { label, help: 'Dead letters that are neither retried nor discarded.' },
};

const SERVICE_GAUGES = {
  playbus_service_up: {
    label: 'service',
    help: 'Whether a replica of a service answers over NATS and reaches PostgreSQL.',
  },
};

/** The gateway reports on the others, because one that is down could not report its own lag. */
@Injectable()
export class InstallationGauges {
  constructor(database: DataSource, bus: Bus) {
    readAtScrape('log', LOG_GAUGES, async () => {
      const { events, seconds, deadLetters } = await readBacklog(database);
      return {
        playbus_consumer_lag_events: events,
        playbus_consumer_lag_seconds: seconds,
        playbus_dead_letters: deadLetters,
      };
    });
    readAtScrape('services', SERVICE_GAUGES, async () => {
      const silent = await silentServices(bus, SERVICE_NAMES);
      const answers = SERVICE_NAMES.map((name) => [name, silent.includes(name) ? 0 : 1] as const);
      return { playbus_service_up: Object.fromEntries(answers) };
    });
  }
}
