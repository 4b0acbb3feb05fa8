import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type ChannelMessage,
  type NewEvent,
  type Notification,
  Refusal,
  type Undo,
  undoRequest,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { messageWithdrawn, POSTED } from '../channels/channel-message';
import { CREATED, notificationWithdrawn, READ } from '../inbox/notification';

@Controller()
export class UndoController {
  constructor(private readonly log: EventLog) {}

  @Answers(undoRequest('notifications'))
  undo(action: Undo): Promise<{ conflicts: string[] } | Refusal> {
    const result = { conflicts: [] };
    return this.log.perform(action, {
      contends: action.args.actionKey,
      decide: async () => {
        const events = await this.inverse(action);
        return events instanceof Refusal ? events : { events, result };
      },
      recall: () => result,
    });
  }

  private async inverse({ workspaceId, args }: Undo): Promise<NewEvent[] | Refusal> {
    const made = await this.log.madeBy(workspaceId, args.actionKey);
    if (!made)
      return new Refusal('conflict', 'nothing_to_undo', 'This action has changed nothing.');
    if (made.type !== CREATED && made.type !== POSTED) {
      return new Refusal('conflict', 'cannot_undo', `${args.verb} cannot be taken back.`);
    }
    const next = await this.log.find(workspaceId, { stream: made.stream, version: 2 });
    if (next?.type === READ) {
      return new Refusal(
        'conflict',
        'already_read',
        'The notification has been read, so it stays.',
      );
    }
    if (next) return [];
    return made.type === CREATED
      ? [notificationWithdrawn(made.detail as Notification)]
      : [messageWithdrawn(made.detail as ChannelMessage)];
  }
}
