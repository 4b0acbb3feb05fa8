import { Controller, Inject, type Type } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Action,
  type ChangeArgs,
  type ChangeWish,
  checkChange,
  type Definition,
  DEFINITION_CHANGES,
  DEFINITION_KINDS,
  type DefinitionChange,
  type DefinitionKind,
  definitionVerb,
  Refusal,
  VERBS_CHANGED,
} from '@playbus/contracts';
import { EventLog } from '@playbus/event-store';
import { Changes } from './changes';
import { Editor, type Plan } from './editor';

function verbController(kind: DefinitionKind, change: DefinitionChange): Type {
  @Controller()
  class VerbController {
    constructor(
      @Inject(Editor) private readonly editor: Editor,
      @Inject(Changes) private readonly changes: Changes,
      @Inject(Bus) private readonly bus: Bus,
    ) {}

    @Answers(definitionVerb(kind, change))
    async perform(action: Action<ChangeArgs>): Promise<Definition | Refusal> {
      const plan = (): Promise<Plan> => this.changes.plan(action, kind, change);
      const answer = await this.editor.perform(action, change, plan);
      if (kind === 'capability') this.bus.announce(VERBS_CHANGED);
      return answer;
    }
  }
  return VerbController;
}

@Controller()
class PrecheckController {
  constructor(
    private readonly changes: Changes,
    private readonly log: EventLog,
  ) {}

  @Answers(checkChange)
  async check({ kind, change, ...action }: ChangeWish): Promise<null | Refusal> {
    const plan = await this.changes.plan(action, kind, change);
    if (!(plan instanceof Refusal)) return null;
    // The repeat of a request that has been carried out is in conflict only with itself.
    return (await this.log.madeBy(action.workspaceId, action.key)) ? null : plan;
  }
}

export const EDITING_CONTROLLERS = [
  PrecheckController,
  ...DEFINITION_KINDS.flatMap((kind) =>
    DEFINITION_CHANGES.map((change) => verbController(kind, change)),
  ),
];
