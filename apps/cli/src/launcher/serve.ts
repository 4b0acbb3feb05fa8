import { SERVICE_NAMES, type ServiceName, stringifyJson } from '@playbus/contracts';
import { Argument, type Command } from 'commander';
import { hostServices } from './host';
import { type AtEnd, runUntilSignal } from './lifetime';
import { GATEWAY_PORT, parsePort } from './port';

interface ServeOptions {
  port?: number;
  json?: boolean;
}

async function serve(service: ServiceName, options: ServeOptions, atEnd: AtEnd): Promise<void> {
  const port = options.port ?? (service === 'gateway' ? GATEWAY_PORT : undefined);
  const url = await hostServices(
    { services: [service], front: service, port, environment: { ...process.env } },
    atEnd,
  );
  console.log(
    options.json
      ? stringifyJson({ status: 'started', service, url })
      : `The ${service} service has started${url ? ` at ${url}` : ''}`,
  );
}

export function registerServe(program: Command): void {
  program
    .command('serve')
    .description('run one service, on the PostgreSQL and NATS that the settings name')
    .addArgument(new Argument('<service>').choices(SERVICE_NAMES))
    .option(
      '--port <number>',
      `the gateway's port (default: ${GATEWAY_PORT}), or another service's for /healthz, /readyz and /metrics`,
      parsePort,
    )
    .action((service: ServiceName, options: ServeOptions) =>
      runUntilSignal((atEnd) => serve(service, options, atEnd)),
    );
}
