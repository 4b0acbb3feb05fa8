import { Injectable } from '@nestjs/common';
import { isFinished, RUN_FINISHED, RUN_STATUSES, type RunStatus } from '@playbus/contracts';
import { type Commit, EventLog } from '@playbus/event-store';
import { Tally, tracer } from '@playbus/telemetry';
import { RUN_ADVANCED, type RunDetail } from '../runs/run-record';

/** Counts runs as their ends are committed: counting their rows would take ever longer. */
@Injectable()
export class RunEnds {
  private readonly finished = new Tally<RunStatus>(
    { name: 'playbus_runs_finished_total', help: 'Runs that finished here.', label: 'status' },
    RUN_STATUSES.filter(isFinished),
  );

  constructor(log: EventLog) {
    log.observers.push((commit) => this.notice(commit));
  }

  private notice({ events, actor, cause }: Commit): void {
    for (const { type, detail } of events) {
      if (type !== RUN_FINISHED && type !== RUN_ADVANCED) continue;
      const { status, stepsCompleted, stepsFailed } = (detail as RunDetail).progress;
      // A run that was stopped before it began has no published end.
      if (type === RUN_ADVANCED && status !== 'skipped' && status !== 'cancelled') continue;
      this.finished.add(status);
      if (!actor.trace) continue;
      tracer()
        ?.start('execution', 'run end', { parent: actor.trace })
        .end(
          {
            'playbus.run.id': cause?.runId,
            'playbus.run.status': status,
            'playbus.run.steps_completed': stepsCompleted,
            'playbus.run.steps_failed': stepsFailed,
          },
          status === 'failed' ? status : undefined,
        );
    }
  }
}
