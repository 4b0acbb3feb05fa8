import { Injectable } from '@nestjs/common';
import type { LoggedEvent, Origin } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { Settings } from '@playbus/service';
import { TriggerSets } from '../matching/trigger-sets';
import { type Applicant, Chains } from './chains';
import { requestRun, toFire } from './fire';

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
    private readonly log: EventLog,
    private readonly settings: Settings,
  ) {}

  async fire(events: LoggedEvent[]): Promise<void> {
    const histories = await Promise.all(events.map((event) => this.triggerSets.reaching(event)));
    const requests = events.flatMap((event, index) => {
      const spans = histories[index]?.match(event) ?? [];
      return spans.map((span) => ({
        event,
        request: requestRun(event, span, this.settings.limits.recursion),
      }));
    });
    const commits: Promise<unknown>[] = [];
    const chains = new Map<string, Chain>();
    for (const { event, request } of requests) {
      const { workspaceId, cause } = event;
      const origin: Origin = {
        workspaceId,
        actor: { kind: 'system', agentId: event.actor.agentId },
      };
      if (!cause || request.stoppedBy) {
        commits.push(this.log.append({ ...origin, events: [toFire(request)] }));
        continue;
      }
      const name = `${workspaceId} ${event.actor.agentId} ${cause.rootId}`;
      const chain = chains.get(name) ?? { origin, rootId: cause.rootId, applicants: [] };
      chain.applicants.push({
        runId: request.runId,
        record: (stoppedBy) => toFire({ ...request, stoppedBy }),
      });
      chains.set(name, chain);
    }
    for (const { origin, rootId, applicants } of chains.values()) {
      commits.push(this.chains.admit(origin, rootId, applicants));
    }
    await Promise.all(commits);
  }
}
