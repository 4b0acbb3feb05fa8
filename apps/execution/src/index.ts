import { Model } from '@playbus/model';
import { AddressPolicy, guardedAgent, HttpClient } from '@playbus/outbound';
import {
  GovernanceClient,
  overtaking,
  type RunningService,
  type Settings,
  type StartOptions,
  startService,
} from '@playbus/service';
import { RunValues } from '@playbus/vault';
import { AnswerReader } from './answers/answer-reader';
import { DocumentFiles } from './answers/document-files';
import { Approvals } from './approvals/approvals';
import { CreateRuns1798880000000 } from './runs/create-runs.migration';
import { RunDriver } from './driver/run-driver';
import { RunLoader } from './driver/run-loader';
import { Runnables } from './driver/runnables';
import { WakeUps } from './driver/wake-ups';
import { EffectPerformer } from './effects/effect-performer';
import { Patience } from './effects/patience';
import { VerbOwners } from './effects/verb-owners';
import { DeliveriesController } from './launches/deliveries.controller';
import { LaunchStops } from './launches/launch-stops';
import { Launcher } from './launches/launcher';
import { LaunchesController } from './launches/launches.controller';
import { ProposedLaunches } from './launches/proposed-launches';
import { RunStarter } from './launches/run-starter';
import { AnswerTaker } from './questions/answer-taker';
import { CreateQuestions1798891000000 } from './questions/create-questions.migration';
import { projectQuestions } from './questions/question-events';
import { QuestionRow } from './questions/question.table';
import { QuestionsController } from './questions/questions.controller';
import { QueuedRetries } from './runs/queued-retries';
import { RunQueries } from './runs/run-queries';
import { RunRetries } from './runs/run-retries';
import { projectRun } from './runs/run.projection';
import { RunRow } from './runs/run.table';
import { RunsController } from './runs/runs.controller';
import { SecretCalls } from './secrets/secret-calls';
import { SecureParams } from './secrets/secure-params';
import { Graders } from './sessions/graders';
import { ModelChecks } from './sessions/model-checks';
import { projectSession } from './sessions/session-events';
import { SessionRow } from './sessions/session.table';
import { Sessions } from './sessions/sessions';
import { SessionsController } from './sessions/sessions.controller';
import { StageGates } from './sessions/stage-gates';
import { VerbChecks } from './sessions/verb-checks';
import { WorkController } from './sessions/work.controller';
import { AutomationStates } from './state/automation-states';
import { StateController } from './state/state.controller';
import { RunTotalsController } from './stats/run-totals.controller';
import { capabilities } from './capabilities/capabilities.feature';
import { agents } from './agents/agents.feature';
import { trials } from './trials/trials.feature';
import { replays } from './replays/replays.feature';
import { simulations } from './simulations/simulations.feature';
import { heldRuns } from './driver/held/held.feature';
import { monitoring } from './monitoring/monitoring.feature';
import { stats } from './stats/stats.feature';
import { retention } from './retention/retention.feature';

export async function start(settings: Settings, options: StartOptions): Promise<RunningService> {
  const agent = guardedAgent(new AddressPolicy(settings.allowHosts));
  return startService(
    {
      name: 'execution',
      consumer: 'execution',
      tables: [QuestionRow, RunRow, SessionRow],
      migrations: [CreateRuns1798880000000, CreateQuestions1798891000000],
      projections: [projectRun, projectQuestions, projectSession],
      features: [
        retention,
        monitoring,
        heldRuns,
        stats,
        capabilities,
        agents,
        trials,
        simulations,
        replays,
      ],
      controllers: [
        DeliveriesController,
        LaunchesController,
        QuestionsController,
        RunsController,
        RunTotalsController,
        SessionsController,
        StateController,
        WorkController,
      ],
      providers: [
        overtaking('execution', DeliveriesController),
        { provide: HttpClient, useValue: new HttpClient(agent, settings.limits) },
        AnswerReader,
        AnswerTaker,
        ...(settings.model ? [{ provide: Model, useValue: new Model(settings.model) }] : []),
        Approvals,
        AutomationStates,
        DocumentFiles,
        EffectPerformer,
        GovernanceClient,
        Graders,
        Launcher,
        LaunchStops,
        ModelChecks,
        Patience,
        ProposedLaunches,
        QueuedRetries,
        RunDriver,
        RunLoader,
        Runnables,
        RunQueries,
        RunRetries,
        RunStarter,
        RunValues,
        SecretCalls,
        SecureParams,
        Sessions,
        StageGates,
        VerbChecks,
        VerbOwners,
        WakeUps,
      ],
    },
    settings,
    options,
  );
}
