import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  asStepAction,
  awaitEvent,
  type EventWait,
  invalid,
  hasErrors,
  type Refusal,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import { checkPattern } from '@playbus/triggers';
import { Waits } from './waits';

@Controller()
export class WaitsController {
  constructor(private readonly waits: Waits) {}

  @Answers(awaitEvent)
  async awaitEvent(action: Action<EventWait>): Promise<null | Refusal> {
    const { workspaceId, key, args, cause, step } = asStepAction(action);
    const problems = checkPattern(args.pattern);
    if (hasErrors(problems)) return invalid('invalid_pattern', problems);
    const { retries } = step;
    await this.waits.register({
      ...args,
      id: derivedId(key, retries),
      workspaceId,
      runId: cause.runId,
      step: step.key,
      retries,
      startedBy: step.eventId,
      privateTo: action.actor.privateTo,
    });
    return null;
  }
}
