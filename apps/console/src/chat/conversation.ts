import { PlaybusError } from '@playbus/client';
import { type ChatTurn, type ChatWish, parseJson, stringifyJson } from '@playbus/contracts';
import { client } from '../session/client';
import { messageOf } from '../ui/states';
import { answerTo, BLANK, type Entry, type Transcript, withEntries, withTurn } from './transcript';

const NO_MODEL = 'You can still start a playbook from the + menu.';

export interface Snapshot extends Transcript {
  /** Something that the user asked for is on its way. */
  isBusy: boolean;
}

/** One tab's chat. It lives outside React, so a reply that comes while another page is open is kept. */
export class Conversation {
  private snapshot: Snapshot;
  private readonly readers = new Set<() => void>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(private readonly storageKey: string) {
    const kept = parseJson(sessionStorage.getItem(storageKey) ?? 'null') as Transcript | null;
    this.snapshot = { ...(kept ?? BLANK), isBusy: false };
  }

  readonly read = (): Snapshot => this.snapshot;

  readonly subscribe = (reader: () => void): (() => void) => {
    this.readers.add(reader);
    return () => this.readers.delete(reader);
  };

  /** Resolves to whether the message was taken. */
  say(message: string): Promise<boolean> {
    return this.attempt(async () => {
      // It was typed before the question showed, so it is neither an answer nor fit to be kept.
      if (this.snapshot.question) return false;
      this.add({ kind: 'own', text: message });
      await this.turn({ message });
      return true;
    });
  }

  /** Resolves to whether a run started. */
  start(playbookId: string): Promise<boolean> {
    return this.attempt(async () => (await this.turn({ playbookId })).run !== undefined);
  }

  /** Takes up a run that was started with a form. */
  follow(id: string): Promise<boolean> {
    return this.attempt(async () => {
      await this.turn({ state: { history: this.snapshot.state.history, run: { id, heard: {} } } });
      return true;
    });
  }

  /** Hears what the followed run has said since. */
  listen(): Promise<unknown> {
    return this.inOrder(async () => (this.snapshot.state.run ? this.turn({}) : null));
  }

  clear(): Promise<boolean> {
    return this.attempt(() => {
      this.keep(BLANK);
      return Promise.resolve(true);
    });
  }

  markSaved(entry: Entry, savedId: string): void {
    const entries = this.snapshot.entries.map((one) => (one === entry ? { ...one, savedId } : one));
    this.keep({ ...this.snapshot, entries });
  }

  private async turn(wish: ChatWish): Promise<ChatTurn> {
    const { state, question } = this.snapshot;
    const turn = await client.copilot.chat({ state, ...wish });
    const isStillOpen =
      turn.question?.id === question?.id && turn.question?.runId === question?.runId;
    if (question && !isStillOpen) {
      const text = answerTo(question, (await client.runs.get(question.runId)).conversation);
      if (text !== undefined) this.add({ kind: 'own', text });
    }
    this.keep(withTurn(this.snapshot, turn));
    return turn;
  }

  private async attempt(work: () => Promise<boolean>): Promise<boolean> {
    this.show({ ...this.snapshot, isBusy: true });
    try {
      return await this.inOrder(work);
    } catch (error) {
      const hint =
        error instanceof PlaybusError && error.code === 'no_model' ? `\n${NO_MODEL}` : '';
      this.add({ kind: 'problem', text: messageOf(error) + hint });
      return false;
    } finally {
      this.show({ ...this.snapshot, isBusy: false });
    }
  }

  /** Each turn needs the state that the last one gave. */
  private inOrder<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work);
    this.queue = result.catch(() => undefined);
    return result;
  }

  private add(entry: Entry): void {
    this.keep(withEntries(this.snapshot, entry));
  }

  private keep(transcript: Transcript): void {
    this.show({ ...transcript, isBusy: this.snapshot.isBusy });
    sessionStorage.removeItem(this.storageKey);
    try {
      sessionStorage.setItem(this.storageKey, stringifyJson(transcript));
    } catch {
      // The storage is full, which must not stop the chat.
    }
  }

  private show(snapshot: Snapshot): void {
    this.snapshot = snapshot;
    for (const reader of this.readers) reader();
  }
}
