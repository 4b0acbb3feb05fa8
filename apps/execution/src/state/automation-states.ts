import { Injectable } from '@nestjs/common';
import {
  type Action,
  asStepAction,
  type JsonObject,
  Refusal,
  stringifyJson,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { Settings } from '@playbus/service';

function stateStream(definitionId: string): string {
  return `state:${definitionId}`;
}

/** What an automation or a playbook remembers from one run to the next. Each event holds all of it. */
@Injectable()
export class AutomationStates {
  constructor(
    private readonly log: EventLog,
    private readonly settings: Settings,
  ) {}

  async read(workspaceId: string, definitionId: string): Promise<JsonObject> {
    return (await this.log.last<JsonObject>(workspaceId, stateStream(definitionId)))?.detail ?? {};
  }

  merge(action: Action<{ values: JsonObject }>): Promise<null | Refusal> {
    const stream = stateStream(asStepAction(action).step.definitionId);
    const { eventBytes } = this.settings.limits;
    return this.log.perform(action, {
      contends: stream,
      decide: async () => {
        const last = await this.log.last<JsonObject>(action.workspaceId, stream);
        const detail = { ...last?.detail, ...action.args.values };
        if (Buffer.byteLength(stringifyJson(detail)) > eventBytes) {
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
