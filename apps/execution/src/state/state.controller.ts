import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  asStepAction,
  type Claim,
  claimKey,
  type JsonObject,
  Refusal,
  setState,
} from '@playbus/contracts';
import { derivedId, EventLog } from '@playbus/event-store';
import { RunQueries } from '../runs/run-queries';
import { RELEASING } from '../runs/run-record';
import { AutomationStates } from './automation-states';

/** What runs share with each other: state and claims. */
@Controller()
export class StateController {
  constructor(
    private readonly states: AutomationStates,
    private readonly queries: RunQueries,
    private readonly log: EventLog,
  ) {}

  @Answers(setState)
  setState(action: Action<{ values: JsonObject }>): Promise<null | Refusal> {
    return this.states.merge(action);
  }

  @Answers(claimKey)
  claim(action: Action<{ namespace: string; key: string }>): Promise<Claim | Refusal> {
    const { workspaceId, args, cause } = asStepAction(action);
    const { runId } = cause;
    const claimId = derivedId('claim', workspaceId, args.namespace, args.key);
    const stream = `claim:${claimId}`;
    return this.log.execute<Claim>(action, {
      contends: stream,
      decide: async () => {
        const last = await this.log.last(workspaceId, stream);
        const holder = last?.cause?.runId;
        if (holder && (holder === runId || (await this.stillHolds(workspaceId, holder)))) {
          return { events: [], result: { claimed: holder === runId, claimId, ownerRunId: holder } };
        }
        const taken = {
          stream,
          version: (last?.version ?? 0) + 1,
          type: 'playbus.claim.taken',
          detail: args,
        };
        return { events: [taken], result: { claimed: true, claimId, ownerRunId: runId } };
      },
    });
  }

  private async stillHolds(workspaceId: string, id: string): Promise<boolean> {
    const run = await this.queries.summary({ workspaceId, id });
    return run instanceof Refusal || !RELEASING.includes(run.status);
  }
}
