import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type OptIns,
  type OptInsQuery,
  type OptInWish,
  readOptIns,
  Refusal,
  setOptIn,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { CONTENDS, eventsToCommit } from '../editing/commits';
import { DefinitionStore } from '../store/definition-store';
import type { Revised } from '../store/stored';
import { changeOptIn, refuseOptIn, toOptIns } from './opt-in';

@Controller()
export class OptInController {
  constructor(
    private readonly log: EventLog,
    private readonly store: DefinitionStore,
  ) {}

  @Answers(setOptIn)
  set(action: Action<OptInWish>): Promise<OptIns | Refusal> {
    const { workspaceId, actor, args } = action;
    const { kind, reference, optedIn } = args;
    const { userId } = actor;
    if (actor.kind !== 'person' || !userId) throw new Error('Only a person opts in or out.');
    return this.log.perform<OptIns, Revised>(action, {
      contends: CONTENDS,
      decide: async () => {
        const before = await this.store.get({ workspaceId, kind, reference });
        if (before instanceof Refusal) return before;
        const refusal = optedIn ? refuseOptIn(before, userId) : undefined;
        if (refusal) return refusal;
        const outcome = changeOptIn(before, userId, optedIn);
        return {
          events: outcome ? await eventsToCommit(this.log, workspaceId, [outcome]) : [],
          result: toOptIns(outcome?.after ?? before, userId),
        };
      },
      recall: ({ detail }) => toOptIns(detail.state, userId),
    });
  }

  @Answers(readOptIns)
  async read({ userId, all, ...reference }: OptInsQuery): Promise<OptIns | Refusal> {
    const stored = await this.store.get(reference);
    return stored instanceof Refusal ? stored : toOptIns(stored, userId, all);
  }
}
