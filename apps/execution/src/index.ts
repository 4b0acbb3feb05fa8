import { AddressPolicy, guardedAgent, HttpClient } from '@playbus/outbound';
import {
  GovernanceClient,
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { Approvals } from './approvals/approvals';
import { CreateRuns1798880000000 } from './create-runs.migration';
import { RunDriver } from './driver/run-driver';
import { RunLoader } from './driver/run-loader';
import { Runnables } from './driver/runnables';
import { WakeUps } from './driver/wake-ups';
import { EffectPerformer } from './effects/effect-performer';
import { Patience } from './effects/patience';
import { VerbOwners } from './effects/verb-owners';
import { DeliveriesController } from './launches/deliveries.controller';
import { Launcher } from './launches/launcher';
import { LaunchesController } from './launches/launches.controller';
import { ProposedLaunches } from './launches/proposed-launches';
import { RunStarter } from './launches/run-starter';
import { QueuedRetries } from './runs/queued-retries';
import { RunQueries } from './runs/run-queries';
import { RunRetries } from './runs/run-retries';
import { projectRun } from './runs/run.projection';
import { RunRow } from './runs/run.table';
import { RunsController } from './runs/runs.controller';
import { SecretCalls } from './secrets/secret-calls';
import { projectSession } from './sessions/session-events';
import { SessionRow } from './sessions/session.table';
import { SessionsController } from './sessions/sessions.controller';
import { AutomationStates } from './state/automation-states';
import { StateController } from './state/state.controller';

export async function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  const agent = guardedAgent(new AddressPolicy(settings.allowHosts));
  return startService(
    {
      name: 'execution',
      consumer: 'execution',
      tables: [RunRow, SessionRow],
      migrations: [CreateRuns1798880000000],
      projections: [projectRun, projectSession],
      controllers: [
        DeliveriesController,
        LaunchesController,
        RunsController,
        SessionsController,
        StateController,
      ],
      providers: [
        { provide: HttpClient, useValue: new HttpClient(agent, settings.limits) },
        Approvals,
        AutomationStates,
        EffectPerformer,
        GovernanceClient,
        Launcher,
        Patience,
        ProposedLaunches,
        QueuedRetries,
        RunDriver,
        RunLoader,
        Runnables,
        RunQueries,
        RunRetries,
        RunStarter,
        SecretCalls,
        VerbOwners,
        WakeUps,
      ],
    },
    settings,
    options,
  );
}
