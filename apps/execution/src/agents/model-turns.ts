import { Injectable, Optional } from '@nestjs/common';
import type { Conversation, Json } from '@playbus/contracts';
import type { Effect, Outcome } from '@playbus/flow';
import { Model, ModelFailure } from '@playbus/model';
import { retryAfterMs } from '@playbus/outbound';
import { NO_MODEL } from '@playbus/steps';
import { timeStep } from '../monitoring/watch-step';

/** Performs an agent's turn here, so that its transcript crosses no bus and enters no action log. */
@Injectable()
export class ModelTurns {
  constructor(@Optional() private readonly model?: Model) {}

  take(effect: Effect): Promise<Outcome> {
    return timeStep(effect, () => this.converse(effect));
  }

  private async converse({ args }: Effect): Promise<Outcome> {
    if (!this.model) return { status: 'failed', error: { code: 'no_model', message: NO_MODEL } };
    try {
      const turn = await this.model.converse(args as unknown as Conversation);
      return { status: 'done', result: turn as unknown as Json };
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      const { code, message, retryAfter } = error;
      return {
        status: 'failed',
        error: { code, message },
        transient: code === 'model_unavailable',
        retryAfterMs: retryAfterMs(retryAfter),
      };
    }
  }
}
