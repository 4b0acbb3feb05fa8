import 'reflect-metadata';
import { Logger, Module, type Provider, type Type } from '@nestjs/common';
import { NestFactory } from '@nestjs/core';
import { FastifyAdapter, type NestFastifyApplication } from '@nestjs/platform-fastify';
import type { PublisherLogin } from '@playbus/contracts';
import { startTracing, tracer } from '@playbus/telemetry';
import { vitalsController } from './diagnosis/vitals';
import { type Feature, partsOf } from './feature';
import { healthController } from './health';
import { openInfrastructure, type Storage } from './infrastructure';
import { JsonLogger } from './logging';
import { serveMetrics } from './monitoring/serve-metrics';
import { rebuildController } from './rebuild';
import type { Settings } from './settings';

export interface ServiceDefinition extends Storage {
  controllers: Type[];
  providers: Provider[];
  features?: Feature[];
  /** For a service that serves more over HTTP than its health. */
  http?: {
    adapter: FastifyAdapter;
    configure(app: NestFastifyApplication): void | Promise<void>;
    /** Whether a key is the operator's, which then opens `/metrics` too. */
    isOperator(app: NestFastifyApplication, key: string): Promise<boolean>;
  };
}

export interface StartOptions {
  /** Without one, the service does not listen. 0 picks a free port. */
  port?: number;
  /** Sets who may publish on NATS. Given to the gateway when the launcher runs that server. */
  admitPublishers?: (logins: PublisherLogin[]) => Promise<void>;
}

export interface RunningService {
  url?: string;
  /** Finishes the work in hand, then closes every connection. */
  stop(): Promise<void>;
}

@Module({})
class ServiceModule {}

/** Starts one service as a Nest application of its own. */
export async function startService(
  definition: ServiceDefinition,
  settings: Settings,
  { port }: StartOptions,
): Promise<RunningService> {
  const { name, http, features = [] } = definition;
  const { controllers, providers, ...storage } = partsOf([definition, ...features]);
  const logger = new JsonLogger(settings.logLevel);
  Logger.overrideLogger(logger);
  const { metricsToken, tracesUrl } = settings.monitoring;
  if (tracesUrl) await startTracing(tracesUrl, (message) => logger.warn(message, 'tracing'));
  const infrastructure = await openInfrastructure({ ...definition, ...storage }, settings);
  const { requests, events } = infrastructure;
  let app: NestFastifyApplication | undefined;
  const stop = async (): Promise<void> => {
    await events?.close();
    await app?.close();
    await Promise.all([infrastructure.close(), tracer()?.flush()]);
  };
  try {
    app = await NestFactory.create<NestFastifyApplication>(
      {
        module: ServiceModule,
        controllers: [
          healthController(name),
          vitalsController(name),
          rebuildController(name, storage.projections),
          ...controllers,
        ],
        providers: [...infrastructure.providers, ...providers],
      },
      http?.adapter ?? new FastifyAdapter(),
      { logger, abortOnError: false, bodyParser: false },
    );
    await http?.configure(app);
    for (const feature of features) await feature.serve?.(app, settings);
    const keys = [metricsToken, http && settings.adminKey];
    if (port !== undefined) serveMetrics(app, keys, http?.isOperator);
    app.connectMicroservice({ strategy: requests });
    if (events) app.connectMicroservice({ strategy: events });
    await app.init();
    await app.startAllMicroservices();
    if (port !== undefined) await app.listen(port, settings.host);
    const url = port === undefined ? undefined : await app.getUrl();
    new Logger(name).log(url ? `Listening on ${url}` : 'Started');
    return { url, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}
