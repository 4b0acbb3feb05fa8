import { Controller, Get, Inject, Query, Res, SetMetadata, type Type } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  defineRequest,
  type RequestType,
  SERVICE_NAMES,
  type ServiceName,
} from '@playbus/contracts';
import { DataSource } from 'typeorm';

/** Metadata of a route that needs no key. */
export const OPEN_ROUTE = 'playbus:open';

const PING_TIMEOUT_MS = 2000;

function ping(service: ServiceName): RequestType<null, boolean> {
  return defineRequest(service, 'ping');
}

/** Those of which no replica both answers and reaches PostgreSQL. */
export async function silentServices(
  bus: Bus,
  services: readonly ServiceName[],
): Promise<ServiceName[]> {
  const answers = await Promise.allSettled(
    services.map((name) => bus.ask(ping(name), null, PING_TIMEOUT_MS)),
  );
  return services.filter((_, index) => answers[index]?.status === 'rejected');
}

interface Reply {
  status(code: number): unknown;
}

interface Readiness {
  status: 'ready' | 'unavailable';
  waitingFor?: ServiceName[];
}

/**
 * A service is ready when it answers over NATS and reaches PostgreSQL; the gateway, when all do.
 * `?alone` leaves the others out, so that a load balancer keeps a gateway that can still take events.
 */
export function healthController(service: ServiceName): Type {
  @Controller()
  @SetMetadata(OPEN_ROUTE, true)
  class HealthController {
    constructor(
      @Inject(Bus) private readonly bus: Bus,
      @Inject(DataSource) private readonly database: DataSource,
    ) {}

    @Get('healthz')
    alive(): { status: 'ok' } {
      return { status: 'ok' };
    }

    @Get('readyz')
    async ready(
      @Res({ passthrough: true }) reply: Reply,
      @Query('alone') alone?: string,
    ): Promise<Readiness> {
      const needed = service === 'gateway' && alone === undefined ? SERVICE_NAMES : [service];
      const waitingFor = await silentServices(this.bus, needed);
      if (waitingFor.length === 0) return { status: 'ready' };
      reply.status(503);
      return { status: 'unavailable', waitingFor };
    }

    @Answers(ping(service))
    async answerPing(): Promise<boolean> {
      await this.database.query('SELECT 1');
      return true;
    }
  }
  return HealthController;
}
