import { Injectable } from '@nestjs/common';
import { type Actor, type NewEvent, Refusal } from '@playbus/contracts';
import { EventLog, isUuid } from '@playbus/event-store';
import { recipientsOf } from '@playbus/policy';
import {
  ACTION_STREAM,
  type ActionChange,
  type ActionState,
  CHANGED,
  evolve,
  type Fact,
  inStream,
  type Progress,
} from './action';

/** What a command does to an action. */
export interface Step {
  progress: Progress;
  /** Logged with it, in the action's stream. */
  facts?: Fact[];
  /** Logged with it, in streams of their own. */
  others?: NewEvent[];
}

type Stepped = Step | Refusal | undefined;

/** Loads actions, and changes them one writer at a time. */
@Injectable()
export class Actions {
  constructor(private readonly log: EventLog) {}

  async find(workspaceId: string, id: string): Promise<ActionState | undefined> {
    if (!isUuid(id)) return undefined;
    return evolve(await this.log.read(workspaceId, ACTION_STREAM + id.toLowerCase()));
  }

  async get(workspaceId: string, id: string): Promise<ActionState> {
    const action = await this.find(workspaceId, id);
    if (!action) throw new Error(`The log has no verdict on the action ${id}.`);
    return action;
  }

  /**
   * Gives the action as `decide` leaves it, which is as it was if that returns nothing. The events
   * keep the action's cause, so that a chain of runs does not start afresh at a proposal.
   */
  change(
    known: ActionState,
    decide: (action: ActionState, time: string) => Stepped | Promise<Stepped>,
    actor: Actor = known.actor,
  ): Promise<ActionState | Refusal> {
    const { workspaceId, id, cause, createdAt, verb } = known;
    return this.log.execute<ActionState>(
      { workspaceId, actor: { ...actor, privateTo: known.actor.privateTo }, cause },
      {
        contends: id,
        decide: async (time) => {
          const action = await this.get(workspaceId, id);
          const step = await decide(action, time);
          if (!step) return { events: [], result: action };
          if (step instanceof Refusal) return step;
          const { progress, facts = [], others = [] } = step;
          const edited = progress.decision?.args;
          const recipients = edited === undefined ? undefined : recipientsOf(verb, edited);
          const detail: ActionChange = { createdAt, progress, recipients };
          const events = inStream(id, action.version, [{ type: CHANGED, detail }, ...facts]);
          const result = { ...action, progress, version: action.version + events.length };
          return { events: [...events, ...others], result };
        },
      },
    );
  }
}
