import { Injectable } from '@nestjs/common';
import { type LoggedEvent, TRIGGER_SET_STREAM, type TriggerSetChange } from '@playbus/contracts';
import { EventLog, Turns } from '@playbus/event-store';
import { TriggerHistory } from './trigger-history';

/** Each workspace's triggers in memory. An event's stamp tells when there is more to read. */
@Injectable()
export class TriggerSets {
  private readonly histories = new Map<string, TriggerHistory>();
  private readonly turns = new Turns();

  constructor(private readonly log: EventLog) {}

  /** The workspace's history, read at least as far as the event's stamp. */
  async reaching({ workspaceId, triggerSet }: LoggedEvent): Promise<TriggerHistory> {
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
      for (const { version, detail } of changes) history.apply(version, detail);
    });
    return history;
  }
}
