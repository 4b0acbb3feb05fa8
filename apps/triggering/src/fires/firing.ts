import { Injectable } from '@nestjs/common';
import type { ActiveTrigger, LoggedEvent, Origin, RunRequest } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { aboutAllRecords, requestRun, submit, type TriggerHistory } from '@playbus/firing';
import { Settings } from '@playbus/service';
import { TriggerSets } from '../matching/trigger-sets';
import { Counts } from '../workers/counts';
import { type Applicant, Chains } from './chains';
import { traceFire } from './trace-fire';

export interface Match {
  event: Origin & Pick<LoggedEvent, 'position'>;
  trigger: ActiveTrigger;
  request: RunRequest;
}

interface Chain {
  origin: Origin;
  rootId: string;
  applicants: Applicant[];
}

/** Logs one request for a run for each trigger that an event matches. */
@Injectable()
export class Firing {
  constructor(
    private readonly triggerSets: TriggerSets,
    private readonly chains: Chains,
    private readonly counts: Counts,
    private readonly log: EventLog,
    private readonly settings: Settings,
  ) {}

  async fire(events: LoggedEvent[]): Promise<void> {
    const histories = await Promise.all(events.map((event) => this.triggerSets.reaching(event)));
    const whole = await this.withDetails(events, histories);
    const requests = await this.counted(
      whole.flatMap((event, index) =>
        (histories[index]?.match(event) ?? []).map((span) => ({
          event,
          trigger: span.trigger,
          request: requestRun(event, span, this.settings.limits.recursion),
        })),
      ),
    );
    await this.start(requests);
  }

  /** Puts each request through the limits on chains and its trigger's flow control. */
  async start(requests: Match[]): Promise<void> {
    const commits: Promise<unknown>[] = [];
    const chains = new Map<string, Chain>();
    for (const { event, trigger, request } of requests) {
      const { workspaceId, cause } = event;
      traceFire(event, trigger, request);
      const origin: Origin = {
        workspaceId,
        actor: { kind: 'system', agentId: event.actor.agentId },
      };
      if (!cause || request.stoppedBy) {
        commits.push(
          this.log.append({ ...origin, events: [submit(request, trigger, event.position)] }),
        );
        continue;
      }
      const name = `${workspaceId} ${event.actor.agentId} ${cause.rootId}`;
      const chain = chains.get(name) ?? { origin, rootId: cause.rootId, applicants: [] };
      chain.applicants.push({
        runId: request.runId,
        record: (stoppedBy) => submit({ ...request, stoppedBy }, trigger, event.position),
      });
      chains.set(name, chain);
    }
    for (const { origin, rootId, applicants } of chains.values()) {
      commits.push(this.chains.admit(origin, rootId, applicants));
    }
    await Promise.all(commits);
  }

  /** A trigger on a change of data reads the whole entity, before and after. */
  private async withDetails(
    events: LoggedEvent[],
    histories: TriggerHistory[],
  ): Promise<LoggedEvent[]> {
    const isWanted = (event: LoggedEvent, index: number): boolean =>
      histories[index]?.needsDetail(event) ?? false;
    if (!events.some(isWanted)) return events;
    return Promise.all(
      events.map(async (event, index) =>
        isWanted(event, index) ? ((await this.log.find(event.workspaceId, event)) ?? event) : event,
      ),
    );
  }

  /** Leaves out the `count` workers that have not just got enough records. */
  private async counted(matches: Match[]): Promise<Match[]> {
    if (!matches.some(({ trigger }) => trigger.worker?.count)) return matches;
    const kept = matches.map(async (match): Promise<Match[]> => {
      const { event, trigger, request } = match;
      const count = trigger.worker?.count;
      if (!count) return [match];
      const { reached } = await this.counts.tally(
        event.workspaceId,
        trigger.id,
        request.runId,
        count,
      );
      return reached ? [{ ...match, request: aboutAllRecords(request, reached) }] : [];
    });
    return (await Promise.all(kept)).flat();
  }
}
