import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Button,
  type ButtonFilter,
  INVALID_CURSOR,
  listButtons,
  type Page,
  type PageRequest,
  type Refusal,
  type RunnableKind,
} from '@playbus/contracts';
import { buttonApplies, buttonsOf } from '@playbus/flow';
import { DefinitionStore } from '../store/definition-store';

@Controller()
export class ButtonsController {
  constructor(private readonly store: DefinitionStore) {}

  @Answers(listButtons)
  async list(request: PageRequest & ButtonFilter): Promise<Page<Button> | Refusal> {
    const { workspaceId, limit, cursor = '0' } = request;
    if (!/^\d{1,9}$/.test(cursor)) return INVALID_CURSOR;
    const buttons = (await this.store.withButtons(workspaceId)).flatMap(
      ({ kind, id, name, document, startedBy }) =>
        buttonsOf(document, startedBy)
          .filter((button) => buttonApplies(button, request))
          .map((button) => ({ kind: kind as RunnableKind, id, name, ...button })),
    );
    const [start, total] = [Number(cursor), buttons.length];
    const end = start + limit;
    return { items: buttons.slice(start, end), total, nextCursor: end < total ? `${end}` : null };
  }
}
