import type {
  ChatTurn,
  ChatWish,
  CopilotDraft,
  Definition,
  DraftToSave,
  DraftWish,
} from '@playbus/contracts';
import type { Transport } from '../transport';

/** With no model configured, what needs one fails with the code `no_model` and the settings to set. */
export class CopilotRoutes {
  constructor(private readonly api: Transport) {}

  /** Saves nothing. */
  draft(wish: DraftWish): Promise<CopilotDraft> {
    return this.api.post('/copilot/draft', wish);
  }

  /** Fails with `stale_version` or `name_taken` rather than replace what the draft has not seen. */
  save({ source, playbookId, automationId, version }: DraftToSave): Promise<Definition> {
    return this.api.post('/copilot/save', { source, playbookId, automationId, version });
  }

  chat(wish: ChatWish): Promise<ChatTurn> {
    return this.api.post('/copilot/chat', wish);
  }
}
