import { Injectable } from '@nestjs/common';
import { Refusal } from '@playbus/contracts';
import { Model, ModelFailure } from '@playbus/model';
import { Settings } from '@playbus/service';
import { Refused } from '../edge/errors';

const NO_MODEL = new Refusal(
  'conflict',
  'no_model',
  'The copilot needs a model. Where Playbus runs, set PLAYBUS_MODEL to anthropic:<model> or openai:<model>, ' +
    'and PLAYBUS_MODEL_KEY or, for a server of your own such as Ollama, PLAYBUS_MODEL_URL. Then restart it.',
);

/** The operator's model, whose absence or failure ends the request. */
@Injectable()
export class CopilotModel {
  private readonly model?: Model;

  constructor(settings: Settings) {
    this.model = Model.from(settings.model);
  }

  require(): Model {
    if (!this.model) throw new Refused(NO_MODEL);
    return this.model;
  }

  async json(question: Parameters<Model['json']>[0]): ReturnType<Model['json']> {
    try {
      return await this.require().json(question);
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      const kind = error.code === 'model_unavailable' ? 'transient' : 'conflict';
      throw new Refused(new Refusal(kind, error.code, error.message));
    }
  }
}
