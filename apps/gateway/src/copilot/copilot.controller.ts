import type { IncomingHttpHeaders } from 'node:http';
import { Body, Controller, Req } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import {
  type ChatTurn,
  type CopilotDraft,
  type Definition,
  invalidField,
} from '@playbus/contracts';
import { checkAccess } from '../edge/access';
import { Refused, unlessRefused } from '../edge/errors';
import { type Caller, type CalledRequest, Route } from '../edge/route';
import { type CallerApi, OwnApi } from '../mcp/own-api';
import { Chat } from './chat';
import { CopilotModel } from './copilot-model';
import { ChatDto, DraftDto, readState, SaveDraftDto } from './copilot.dto';
import { Drafter } from './drafter';
import { saveDraft } from './save-draft';

const SAVES = { role: 'developer' } as const;

@Controller('copilot')
@ApiTags('Copilot')
export class CopilotController {
  constructor(
    private readonly ownApi: OwnApi,
    private readonly model: CopilotModel,
    private readonly drafter: Drafter,
  ) {}

  @Route(
    'POST',
    'draft',
    'Have a playbook written, or a playbook or an automation edited, and save nothing',
    SAVES,
  )
  draft(@Req() { caller, headers }: CalledRequest, @Body() wish: DraftDto): Promise<CopilotDraft> {
    return this.drafter.draft(this.apiOf(caller, headers), caller.workspaceId, wish);
  }

  @Route('POST', 'save', 'Save a draft, unless its definition has changed since', SAVES)
  save(
    @Req() { caller, headers }: CalledRequest,
    @Body() draft: SaveDraftDto,
  ): Promise<Definition> {
    return saveDraft(this.apiOf(caller, headers), draft, caller.requestKey);
  }

  @Route('POST', 'chat', 'Talk to the copilot, or answer the run that it has started')
  chat(
    @Req() { caller, headers }: CalledRequest,
    @Body() { message, playbookId, state }: ChatDto,
  ): Promise<ChatTurn> {
    if (message !== undefined && playbookId !== undefined) {
      const advice = 'Send either message or playbookId.';
      throw new Refused(invalidField('playbookId', 'invalid_request', advice));
    }
    const api = this.apiOf(caller, headers);
    const chat = new Chat(api, this.model, readState(state), caller.requestKey);
    if (playbookId !== undefined) return chat.start(playbookId);
    return message === undefined ? chat.listen() : chat.hear(message);
  }

  /** Each of these routes reads as well, which must not be found out after it has written. */
  private apiOf(caller: Caller, headers: IncomingHttpHeaders): CallerApi {
    unlessRefused(checkAccess(caller, { scopes: ['hub-protocol.read'], role: 'member' }));
    return this.ownApi.as(headers, caller.workspaceId);
  }
}
