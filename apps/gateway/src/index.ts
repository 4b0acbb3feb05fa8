import { APP_GUARD } from '@nestjs/core';
import {
  GovernanceClient,
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { RunValues } from '@playbus/vault';
import { KeysController } from './access/keys.controller';
import { UsersController } from './access/users.controller';
import { WorkspacesController } from './access/workspaces.controller';
import { ActionsController } from './actions/actions.controller';
import { ButtonsController } from './definitions/buttons.controller';
import { DEFINITION_CONTROLLERS } from './definitions/definitions.controller';
import { FilesController } from './definitions/files.controller';
import { MatchesController } from './definitions/matches.controller';
import { WorkersController } from './definitions/workers.controller';
import { Backlog } from './edge/backlog';
import { configureHttp, createHttpServer } from './edge/http-server';
import { KeyGuard } from './edge/key.guard';
import { serveOpenApi } from './edge/openapi';
import { Principals } from './edge/principals';
import { Services } from './edge/services';
import { BatchController } from './entities/batch.controller';
import { EntitiesController } from './entities/entities.controller';
import { FacetsController } from './entities/facets.controller';
import { KindsController } from './entities/kinds.controller';
import { RelationsController } from './entities/relations.controller';
import { DeadLettersController } from './events/dead-letters.controller';
import { EventStreams } from './events/event-streams';
import { EventsController } from './events/events.controller';
import { CreateIdempotencyKeys1798880000000 } from './idempotency/create-idempotency-keys.migration';
import { IdempotencyKeys } from './idempotency/idempotency-keys';
import { AcceptedDeliveryRow, projectDeliveries } from './ingress/deliveries/accepted.table';
import { CreateWebhookDeliveries1798900500000 } from './ingress/deliveries/create-deliveries.migration';
import { DeliveryList } from './ingress/deliveries/delivery-list';
import { serveInboundWebhooks } from './ingress/inbound-route';
import { Ingress } from './ingress/ingress';
import { KnownSources } from './ingress/known-sources';
import { RefusalLimit } from './ingress/refusal-limit';
import { SourcesController } from './ingress/sources.controller';
import { CreatePublishers1798890000000 } from './inlet/create-publishers.migration';
import { Inlets } from './inlet/inlets';
import { Intake } from './inlet/intake';
import { NatsLogins, START_OPTIONS } from './inlet/nats-logins';
import { PublisherVerbsController } from './inlet/publisher-verbs.controller';
import { projectPublishers, PublisherRow } from './inlet/publisher.table';
import { PublishersController } from './inlet/publishers.controller';
import { ActivityController } from './notifications/activity.controller';
import { ChannelsController } from './notifications/channels.controller';
import { NotificationsController } from './notifications/notifications.controller';
import { PolicyController } from './policy/policy.controller';
import { FilingController } from './proposals/filing.controller';
import { ProposalsController } from './proposals/proposals.controller';
import { Reviews } from './proposals/reviews';
import { LaunchController } from './runs/launch.controller';
import { ParamSealer } from './runs/param-sealer';
import { QuestionsController } from './runs/questions.controller';
import { RunsController } from './runs/runs.controller';
import { PromotionController } from './sessions/promotion.controller';
import { SessionsController } from './sessions/sessions.controller';
import { WebhooksController } from './webhooks/webhooks.controller';
import { SecretsController } from './secrets/secrets.controller';
import { capabilities } from './capabilities/capabilities.feature';
import { agents } from './agents/agents.feature';
import { mcp } from './mcp/mcp.feature';
import { copilot } from './copilot/copilot.feature';
import { trials } from './trials/trials.feature';
import { simulations } from './simulations/simulations.feature';
import { imports } from './imports/imports.feature';
import { replays } from './replays/replays.feature';
import { rebuild } from './rebuild/rebuild.feature';
import { signIn } from './sign-in/sign-in.feature';
import { isOperator } from './monitoring/is-operator';
import { monitoring } from './monitoring/monitoring.feature';
import { webConsole } from './console/console.feature';
import { retention } from './retention/retention.feature';

const DEFAULT_PORT = 4780;

export function start(
  settings: Settings,
  { port = DEFAULT_PORT, admitPublishers }: StartOptions,
): Promise<RunningService> {
  return startService(
    {
      name: 'gateway',
      tables: [PublisherRow, AcceptedDeliveryRow],
      migrations: [
        CreateIdempotencyKeys1798880000000,
        CreatePublishers1798890000000,
        CreateWebhookDeliveries1798900500000,
      ],
      projections: [projectPublishers, projectDeliveries],
      features: [
        retention,
        monitoring,
        capabilities,
        agents,
        mcp,
        copilot,
        trials,
        simulations,
        imports,
        replays,
        rebuild,
        signIn,
        webConsole,
      ],
      controllers: [
        EventsController,
        FilesController,
        ...DEFINITION_CONTROLLERS,
        ButtonsController,
        WorkersController,
        MatchesController,
        LaunchController,
        RunsController,
        QuestionsController,
        SessionsController,
        PromotionController,
        EntitiesController,
        BatchController,
        KindsController,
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
        PublishersController,
        PublisherVerbsController,
        SecretsController,
        SourcesController,
      ],
      providers: [
        { provide: APP_GUARD, useClass: KeyGuard },
        { provide: START_OPTIONS, useValue: { admitPublishers } },
        Backlog,
        EventStreams,
        Inlets,
        Intake,
        NatsLogins,
        GovernanceClient,
        IdempotencyKeys,
        ParamSealer,
        RunValues,
        Principals,
        Reviews,
        Services,
        DeliveryList,
        Ingress,
        KnownSources,
        RefusalLimit,
      ],
      http: {
        adapter: createHttpServer(settings),
        isOperator,
        configure: (app) => {
          configureHttp(app, settings.limits);
          serveInboundWebhooks(app, settings.limits);
          serveOpenApi(app);
        },
      },
    },
    settings,
    { port },
  );
}
