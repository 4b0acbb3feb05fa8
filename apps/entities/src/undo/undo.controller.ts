import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import { Refusal, type Undo, undoRequest } from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { Inverse, type Made } from './inverse';

interface Undone {
  conflicts: string[];
}

@Controller()
export class UndoController {
  constructor(
    private readonly log: EventLog,
    private readonly inverse: Inverse,
  ) {}

  @Answers(undoRequest('entities'))
  async undo(action: Undo): Promise<Undone | Refusal> {
    const made = await this.log.madeBy<Made['detail']>(action.workspaceId, action.args.actionKey);
    if (!made)
      return new Refusal('conflict', 'nothing_to_undo', 'This action has changed nothing.');
    return this.log.perform<Undone, Undone>(action, {
      contends: made.stream,
      decide: async (time) => {
        const undoing = await this.inverse.of(made, time);
        if (undoing instanceof Refusal) return undoing;
        const { events, conflicts } = undoing;
        // A repeat reads its answer from the first event.
        const [first] = events;
        if (first) first.detail = { ...(first.detail as object), conflicts };
        return { events, result: { conflicts } };
      },
      recall: ({ detail: { conflicts } }) => ({ conflicts }),
    });
  }
}
