import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Action,
  type ById,
  cancelReplay,
  listReplays,
  type NewReplay,
  notFound,
  type Page,
  type PageRequest,
  readReplay,
  Refusal,
  type Replay,
  resolveTarget,
  startReplay,
} from '@playbus/contracts';
import { EventLog, readPage } from '@playbus/event-store';
import { DataSource } from 'typeorm';
import { TriggerSets } from '../matching/trigger-sets';
import { ended, openReplay, replayEvent, type ReplayState, replayStream } from './replay';
import { ReplayRow } from './replay.table';
import { liveSpans } from './turn';

@Controller()
export class ReplaysController {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
    private readonly triggerSets: TriggerSets,
    private readonly bus: Bus,
  ) {}

  @Answers(startReplay)
  start(action: Action<NewReplay>): Promise<Replay | Refusal> {
    return this.log.perform<Replay, ReplayState>(action, {
      contends: replayStream(action.key),
      decide: async (time) => {
        const state = openReplay(action, time);
        if (state instanceof Refusal) return state;
        const refusal = await this.aim(action.workspaceId, state.replay);
        return refusal ?? { events: [replayEvent(state, 1)], result: state.replay };
      },
      recall: ({ detail }) => detail.replay,
    });
  }

  @Answers(cancelReplay)
  cancel(action: Action<{ id: string }>): Promise<Replay | Refusal> {
    const { id } = action.args;
    return this.log.perform<Replay, ReplayState>(action, {
      contends: replayStream(id),
      decide: async (time) => {
        const last = await this.log.last<ReplayState>(action.workspaceId, replayStream(id));
        if (!last) return notFound('replay', id);
        const { status } = last.detail.replay;
        if (status !== 'running')
          return new Refusal('conflict', 'replay_ended', `The replay is already ${status}.`);
        const state = ended(last.detail, 'cancelled', time);
        return { events: [replayEvent(state, last.version + 1)], result: state.replay };
      },
      recall: ({ detail }) => detail.replay,
    });
  }

  @Answers(readReplay)
  async read({ workspaceId, id }: ById): Promise<Replay | Refusal> {
    const last = await this.log.last<ReplayState>(workspaceId, replayStream(id));
    return last?.detail.replay ?? notFound('replay', id);
  }

  @Answers(listReplays)
  list({ workspaceId, ...page }: PageRequest): Promise<Page<Replay> | Refusal> {
    const query = this.database.createQueryBuilder(ReplayRow, 'listed').where({ workspaceId });
    return readPage(query, page, ({ replay }) => replay);
  }

  /** Puts the target's id in place of its name, and refuses one that nothing could start. */
  private async aim(workspaceId: string, replay: Replay): Promise<Refusal | undefined> {
    const kind = replay.automationId ? 'automation' : 'playbook';
    const reference = replay[`${kind}Id`];
    if (!reference) return undefined;
    const found = await this.bus.ask(resolveTarget, { workspaceId, kind, reference });
    if (found instanceof Refusal) return found;
    const { target, status } = found;
    replay[`${kind}Id`] = target.id;
    if (liveSpans(await this.triggerSets.now(workspaceId), target.id).length > 0) return undefined;
    const message =
      status === 'active'
        ? `"${target.name}" has no trigger that a past event or tick could fire.`
        : `The status of "${target.name}" is ${status}. A replay feeds only active triggers, so activate it first.`;
    return new Refusal('conflict', 'no_live_trigger', message);
  }
}
