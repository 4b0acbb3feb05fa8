import { APP_GUARD } from '@nestjs/core';
import {
  GovernanceClient,
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { KeysController } from './access/keys.controller';
import { UsersController } from './access/users.controller';
import { WorkspacesController } from './access/workspaces.controller';
import { ActionsController } from './actions/actions.controller';
import { DEFINITION_CONTROLLERS } from './definitions/definitions.controller';
import { FilesController } from './definitions/files.controller';
import { configureHttp, createHttpServer } from './edge/http-server';
import { KeyGuard } from './edge/key.guard';
import { serveOpenApi } from './edge/openapi';
import { Principals } from './edge/principals';
import { Services } from './edge/services';
import { EntitiesController } from './entities/entities.controller';
import { FacetsController } from './entities/facets.controller';
import { RelationsController } from './entities/relations.controller';
import { DeadLettersController } from './events/dead-letters.controller';
import { EventsController } from './events/events.controller';
import { CreateIdempotencyKeys1798880000000 } from './idempotency/create-idempotency-keys.migration';
import { IdempotencyKeys } from './idempotency/idempotency-keys';
import { ActivityController } from './notifications/activity.controller';
import { ChannelsController } from './notifications/channels.controller';
import { NotificationsController } from './notifications/notifications.controller';
import { PolicyController } from './policy/policy.controller';
import { FilingController } from './proposals/filing.controller';
import { ProposalsController } from './proposals/proposals.controller';
import { Reviews } from './proposals/reviews';
import { LaunchController } from './runs/launch.controller';
import { RunsController } from './runs/runs.controller';
import { SessionsController } from './runs/sessions.controller';
import { WebhooksController } from './webhooks/webhooks.controller';
import { SecretsController } from './secrets/secrets.controller';

const DEFAULT_PORT = 4780;

export function start(
  settings: Settings,
  { port = DEFAULT_PORT }: StartOptions,
): Promise<RunningService> {
  return startService(
    {
      name: 'gateway',
      tables: [],
      migrations: [CreateIdempotencyKeys1798880000000],
      projections: [],
      controllers: [
        EventsController,
        FilesController,
        ...DEFINITION_CONTROLLERS,
        LaunchController,
        RunsController,
        SessionsController,
        EntitiesController,
        RelationsController,
        FacetsController,
        NotificationsController,
        ChannelsController,
        ActivityController,
        WebhooksController,
        DeadLettersController,
        ActionsController,
        ProposalsController,
        FilingController,
        PolicyController,
        WorkspacesController,
        UsersController,
        KeysController,
        SecretsController,
      ],
      providers: [
        { provide: APP_GUARD, useClass: KeyGuard },
        GovernanceClient,
        IdempotencyKeys,
        Principals,
        Reviews,
        Services,
      ],
      http: {
        adapter: createHttpServer(settings.limits),
        configure: (app) => {
          configureHttp(app, settings.limits);
          serveOpenApi(app);
        },
      },
    },
    settings,
    { port },
  );
}
