import type { ServiceName } from '@playbus/contracts';
import type { RunningService, Settings, StartOptions } from '@playbus/service';

export { examineFromOutside, judgeSettings, readSettings } from '@playbus/service';
export { connectDatabase } from '@playbus/event-store';
export { opensDataKey } from '@playbus/vault';

interface Service {
  start(settings: Settings, options: StartOptions): Promise<RunningService>;
}

/** Loaded on demand, so that `serve` pays for one service only. */
export const SERVICES: Record<ServiceName, () => Promise<Service>> = {
  gateway: () => import('@playbus/gateway'),
  definitions: () => import('@playbus/definitions'),
  entities: () => import('@playbus/entities'),
  triggering: () => import('@playbus/triggering'),
  execution: () => import('@playbus/execution'),
  governance: () => import('@playbus/governance'),
  notifications: () => import('@playbus/notifications'),
};
