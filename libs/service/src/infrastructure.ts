import { setTimeout as sleep } from 'node:timers/promises';
import type { Provider } from '@nestjs/common';
import { Bus, connectNats, JetStreamServer, publisher, RequestServer, Wire } from '@playbus/bus';
import type { Consumer, ServiceName } from '@playbus/contracts';
import {
  connectDatabase,
  EventLog,
  KeyedConnection,
  migrate,
  type Migration,
  Outbox,
  Payloads,
  type Projection,
  type Table,
} from '@playbus/event-store';
import { tracer } from '@playbus/telemetry';
import { openVault, Vault } from '@playbus/vault';
import { DataSource } from 'typeorm';
import { ChangeNotices } from './change-notices';
import { TracedLog } from './monitoring/traced-log';
import { Settings } from './settings';

/** What a service keeps, in the PostgreSQL schema of its name. */
export interface Storage {
  name: ServiceName;
  tables: Table[];
  migrations: Migration[];
  projections: Projection[];
  /** Set if it has a `@ConsumesEvents()` handler. */
  consumer?: Consumer;
}

export interface Infrastructure {
  /** `Settings`, `DataSource`, `KeyedConnection`, `EventLog`, `Bus` and `Vault`. */
  providers: Provider[];
  requests: RequestServer;
  events?: JetStreamServer;
  close(): Promise<void>;
}

function blame(server: string, setting: string): (cause: Error) => never {
  return (cause) => {
    const reason = cause.message || (cause as NodeJS.ErrnoException).code;
    throw new Error(`${server} (${setting}) cannot be used: ${reason}`, { cause });
  };
}

/** Migrates a service's schema and opens its connections. */
export async function openInfrastructure(
  storage: Storage,
  settings: Settings,
): Promise<Infrastructure> {
  const { name, tables, migrations, projections, consumer } = storage;
  const { databaseUrl, natsUrl } = settings;
  await migrate(databaseUrl, name, migrations).catch(blame('PostgreSQL', 'PLAYBUS_DATABASE_URL'));
  const vault = await openVault(settings);
  const nats = await connectNats(natsUrl, `playbus-${name}`).catch(
    blame('NATS', 'PLAYBUS_NATS_URL'),
  );
  const database = await connectDatabase(databaseUrl, name, tables);
  const keyed = new KeyedConnection(databaseUrl);
  const parts: ConstructorParameters<typeof EventLog> = [
    keyed,
    database,
    projections,
    publisher(nats),
  ];
  const active = tracer();
  const log = active ? new TracedLog(active, name, ...parts) : new EventLog(...parts);
  new ChangeNotices(nats, log, database);
  const wire = new Wire(nats, new Payloads(database));
  return {
    providers: [
      { provide: Settings, useValue: settings },
      { provide: DataSource, useValue: database },
      { provide: KeyedConnection, useValue: keyed },
      { provide: EventLog, useValue: log },
      { provide: Bus, useValue: new Bus(nats, wire) },
      { provide: Vault, useValue: vault },
    ],
    requests: new RequestServer(nats, wire, name),
    events: consumer && new JetStreamServer(nats, new Outbox(keyed, consumer)),
    close: async (): Promise<void> => {
      await log.idle();
      // A flush never ends while NATS is away.
      await Promise.race([
        nats.flush().catch(() => undefined),
        sleep(500, undefined, { ref: false }),
      ]);
      await Promise.all([nats.close(), keyed.close(), database.destroy()]);
    },
  };
}
