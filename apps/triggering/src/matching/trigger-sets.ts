import { Injectable } from '@nestjs/common';
import { type LoggedEvent, TRIGGER_SET_STREAM, type TriggerSetChange } from '@playbus/contracts';
import { EventLog, Turns } from '@playbus/event-store';
import { TriggerHistory } from '@playbus/firing';

/** Each workspace's triggers in memory. An event's stamp tells when there is more to read. */
@Injectable()
export class TriggerSets {
  private readonly histories = new Map<string, TriggerHistory>();
  private readonly turns = new Turns();

  constructor(private readonly log: EventLog) {}

  /** The workspace's history up to this moment. */
  async now(workspaceId: string): Promise<TriggerHistory> {
    const last = await this.log.last(workspaceId, TRIGGER_SET_STREAM);
    return this.reaching({ workspaceId, triggerSet: last?.version ?? 0 });
  }

  /** The workspace's history, read at least as far as the event's stamp. */
  async reaching({
    workspaceId,
    triggerSet,
  }: Pick<LoggedEvent, 'workspaceId' | 'triggerSet'>): Promise<TriggerHistory> {
    const history = this.histories.get(workspaceId) ?? new TriggerHistory();
    if (history.version >= triggerSet) return history;
    this.histories.set(workspaceId, history);
    await this.turns.take(workspaceId, async () => {
      if (history.version >= triggerSet) return;
      const changes = await this.log.read<TriggerSetChange>(
        workspaceId,
        TRIGGER_SET_STREAM,
        history.version,
      );
      for (const { version, detail, time } of changes) history.apply(version, detail, time);
    });
    return history;
  }
}
