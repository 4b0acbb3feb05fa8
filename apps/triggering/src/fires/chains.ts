import { Injectable } from '@nestjs/common';
import type { NewEvent, Origin } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { chainIsFull, fireStream } from '@playbus/firing';
import { Settings } from '@playbus/service';

/** A run that wants a place in a chain. */
export interface Applicant {
  runId: string;
  /** The event that records the answer, on the run's fire stream. */
  record(stoppedBy: string | undefined): NewEvent<{ stoppedBy?: string }>;
}

/** Caps the runs that follow from one root event. The count commits with the fires that it counts. */
@Injectable()
export class Chains {
  constructor(
    private readonly log: EventLog,
    private readonly settings: Settings,
  ) {}

  /** Records an answer for each applicant that has none yet. */
  async admit(origin: Origin, rootId: string, applicants: Applicant[]): Promise<void> {
    const { workspaceId } = origin;
    const stream = `chain:${rootId}`;
    const cap = this.settings.limits.chainRuns;
    await this.log.execute(origin, {
      contends: stream,
      decide: async () => {
        const [last, answers] = await Promise.all([
          this.log.last<{ runs: number }>(workspaceId, stream),
          Promise.all(applicants.map(({ runId }) => this.log.last(workspaceId, fireStream(runId)))),
        ]);
        let runs = last?.detail.runs ?? 0;
        const events: NewEvent[] = applicants
          .filter((_, index) => !answers[index])
          .map(({ record }) => record(++runs > cap ? chainIsFull(cap) : undefined));
        const version = (last?.version ?? 0) + 1;
        if (events.length > 0)
          events.push({ stream, version, type: 'playbus.chain.grown', detail: { runs } });
        return { events, result: undefined };
      },
    });
  }
}
