import { Injectable } from '@nestjs/common';
import { type Action, asStepAction, type JsonObject, Refusal } from '@playbus/contracts';
import { EventLog, jsonBytes } from '@playbus/event-store';
import { Settings } from '@playbus/service';

/** A personal definition has a state for each user. */
function stateStream(definitionId: string, userId: string | undefined): string {
  return userId ? `state:${definitionId}:${userId}` : `state:${definitionId}`;
}

/** What an automation or a playbook remembers from one run to the next. Each event holds all of it. */
@Injectable()
export class AutomationStates {
  constructor(
    private readonly log: EventLog,
    private readonly settings: Settings,
  ) {}

  async read(workspaceId: string, definitionId: string, userId?: string): Promise<JsonObject> {
    const stream = stateStream(definitionId, userId);
    return (await this.log.last<JsonObject>(workspaceId, stream))?.detail ?? {};
  }

  merge(action: Action<{ values: JsonObject }>): Promise<null | Refusal> {
    const { definitionId, runsFor } = asStepAction(action).step;
    const stream = stateStream(definitionId, runsFor);
    const { eventBytes } = this.settings.limits;
    return this.log.perform(action, {
      contends: stream,
      decide: async () => {
        const last = await this.log.last<JsonObject>(action.workspaceId, stream);
        const detail = { ...last?.detail, ...action.args.values };
        if (jsonBytes(detail) > eventBytes) {
          const message = `The state would be over the limit of ${eventBytes} bytes (PLAYBUS_MAX_EVENT_BYTES).`;
          return new Refusal('too_large', 'state_too_large', message);
        }
        const version = (last?.version ?? 0) + 1;
        return { events: [{ stream, version, type: 'playbus.state.set', detail }], result: null };
      },
      recall: () => null,
    });
  }
}
