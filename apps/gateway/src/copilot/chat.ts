import {
  type ChatLine,
  type ChatState,
  type ChatTurn,
  type CopilotDraft,
  type Definition,
  type DraftTarget,
  invalidField,
  type JsonObject,
  type LaunchAnswer,
  Refusal,
  stringifyJson,
} from '@playbus/contracts';
import { Refused } from '../edge/errors';
import { type CallerApi, segment } from '../mcp/own-api';
import {
  CHAT_INSTRUCTIONS,
  CHAT_SCHEMA,
  type Decision,
  introduce,
  startingValues,
} from './chat-prompt';
import type { CopilotModel } from './copilot-model';
import { LONGEST_INSTRUCTION } from './copilot.dto';
import { relay } from './relay';

const REMEMBERED_TURNS = 20;
const MOST_PLAYBOOKS = 500;
const MOST_NAMES = 100;

const HELD_BACK: ChatLine = {
  kind: 'note',
  text: 'That message was not used: it came while the run was moving on. Send it again if it still applies.',
};

/** One turn of a chat. */
export class Chat {
  constructor(
    private readonly api: CallerApi,
    private readonly model: CopilotModel,
    private readonly state: ChatState,
    /** So that a repeated request starts no second run. */
    private readonly idempotencyKey?: string,
  ) {}

  listen(): Promise<ChatTurn> {
    return relay(this.api, this.state);
  }

  async start(playbook: string, params?: JsonObject): Promise<ChatTurn> {
    const { api, state, idempotencyKey } = this;
    const path = `/playbooks/${segment('playbookId', playbook)}/run`;
    const launch = await api.ask<LaunchAnswer>('POST', path, { body: { params }, idempotencyKey });
    if (launch instanceof Refusal) return this.refuse(launch);
    if (launch.status !== 'running') return this.tell('note', launch.message ?? launch.status);
    return relay(api, { history: state.history, run: { id: launch.run.id, heard: {} } });
  }

  /** Only a message that cannot be meant for a run reaches the model. */
  async hear(message: string): Promise<ChatTurn> {
    const { asked, run } = this.state;
    if (asked) return this.answer(asked, message);
    if (!run) return this.consult(message);
    const news = await this.listen();
    // It may have been typed ahead, as the answer to a question that had not been shown yet.
    if (news.question || news.run?.status === 'running') return after([HELD_BACK], news);
    const next = new Chat(this.api, this.model, news.state, this.idempotencyKey);
    return after(news.lines, { run: news.run, ...(await next.consult(message)) });
  }

  private async answer(asked: NonNullable<ChatState['asked']>, text: string): Promise<ChatTurn> {
    const { api, state, idempotencyKey } = this;
    const call = { body: { text, questionId: asked.id }, idempotencyKey };
    const answered = await api.ask('POST', `/runs/${asked.runId}/answer`, call);
    const lines = answered instanceof Refusal ? [problemOf(answered)] : [];
    return after(lines, await relay(api, { ...state, asked: undefined }));
  }

  private async consult(message: string): Promise<ChatTurn> {
    this.model.require();
    if (!message.trim() || message.length > LONGEST_INSTRUCTION) {
      const rule = `message must be text of 1 to ${LONGEST_INSTRUCTION} characters.`;
      throw new Refused(invalidField('message', 'invalid_field', rule));
    }
    const history = this.state.history.slice(-REMEMBERED_TURNS);
    const { value } = await this.model.json({
      instructions: CHAT_INSTRUCTIONS,
      input: stringifyJson({ ...(await this.onOffer()), history, message }),
      schema: CHAT_SCHEMA,
    });
    const { turn, done } = await this.act(value as unknown as Decision, message);
    history.push({ role: 'user', text: message }, { role: 'copilot', text: done });
    return { ...turn, state: { ...turn.state, history } };
  }

  /** What the model may start, and the names of what it can only change. */
  private async onOffer(): Promise<object> {
    const [active, drafts, paused, automations] = await Promise.all([
      this.list('playbooks', MOST_PLAYBOOKS, 'active'),
      this.list('playbooks', MOST_NAMES, 'draft'),
      this.list('playbooks', MOST_NAMES, 'paused'),
      this.list('automations', MOST_NAMES),
    ]);
    return {
      playbooks: active.map(introduce),
      inactivePlaybooks: [...drafts, ...paused].map(({ name }) => name),
      automations: automations.map(({ name }) => name),
    };
  }

  private async list<Key extends 'playbooks' | 'automations'>(
    key: Key,
    limit: number,
    status?: string,
  ): Promise<Definition[]> {
    return (await this.api.get<Record<Key, Definition[]>>(`/${key}`, { limit, status }))[key];
  }

  /** `done` is what the model will remember. It holds nothing that a run has said. */
  private async act(
    { action, text, playbook, automation, params }: Decision,
    message: string,
  ): Promise<{ turn: ChatTurn; done: string }> {
    const said = (turn: ChatTurn): { turn: ChatTurn; done: string } => ({
      turn,
      done: turn.lines.map((line) => line.text).join('\n'),
    });
    if (action === 'draft') {
      const target = automation
        ? { automationId: automation }
        : { playbookId: playbook || undefined };
      return said(await this.draft(text || message, target));
    }
    if (action === 'reply' || !playbook)
      return said(this.tell('reply', text || 'Which playbook do you mean?'));
    const path = `/playbooks/${segment('playbook', playbook)}`;
    const found = await this.api.ask<Definition>('GET', path);
    if (found instanceof Refusal) return said(this.refuse(found));
    const turn = await this.start(found.id, startingValues(found, params ?? {}));
    if (!turn.run) return said(turn);
    const done = `Started "${found.name}".`;
    return { turn: after([{ kind: 'note', text: done }], turn), done };
  }

  private async draft(instruction: string, target: DraftTarget): Promise<ChatTurn> {
    const body = { instruction, ...target };
    const draft = await this.api.ask<CopilotDraft>('POST', '/copilot/draft', { body });
    if (draft instanceof Refusal) return this.refuse(draft);
    return { ...this.tell('reply', draft.summary), draft };
  }

  private refuse(refusal: Refusal): ChatTurn {
    return { lines: [problemOf(refusal)], state: this.state };
  }

  private tell(kind: ChatLine['kind'], text: string): ChatTurn {
    return { lines: [{ kind, text }], state: this.state };
  }
}

/** An outage ends the request, so that the client sends it again. */
function problemOf(refusal: Refusal): ChatLine {
  if (refusal.kind === 'transient') throw new Refused(refusal);
  return { kind: 'problem', text: refusal.message };
}

function after(lines: ChatLine[], turn: ChatTurn): ChatTurn {
  return { ...turn, lines: [...lines, ...turn.lines] };
}
