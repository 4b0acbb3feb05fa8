import { setTimeout as sleep } from 'node:timers/promises';
import { type PlaybusClient, PlaybusError } from '@playbus/client';
import { isFinished, type Run, type WaitingQuestion } from '@playbus/contracts';
import { connect } from '../connection';
import type { Invocation } from '../server-command';
import { guardLines, type LineGuard, type TrustOption } from './line-guard';
import { atTerminal, fromLines, type Respondent } from './respondents';
import { takesSecureValues } from './secure-inputs';
import { sendAnswer } from './send-answer';
import { reportEnd } from './watch-run';
import { FIRST_POLL_MS, isAway, longerPause, SLOWEST_POLL_MS } from '../polling';

/** How long Playbus may be away. */
const PATIENCE_MS = 10 * 60_000;

interface Manner {
  /** Stay until the run ends, also when there is no answer left to give. */
  watch?: boolean;
  /** Pick it up where it stands. An admin may then answer for someone else. */
  resumes?: boolean;
}

/** Puts a run's questions, and shows what it says, until it ends or no answer is left. */
export async function converse(
  invocation: Invocation<TrustOption>,
  id: string,
  manner: Manner,
): Promise<void> {
  const { options, answer } = invocation;
  const person = process.stdin.isTTY ? await atTerminal() : fromLines(Boolean(options.json));
  const run = await new Conversation(invocation, id, person, manner)
    .hold()
    .finally(() => person.close());
  if (!isFinished(run.status)) return answer(run, () => undefined);
  // Its message has been said already.
  const said = run.conversation.some(({ text }) => text === run.message);
  reportEnd(invocation, run, said);
}

class Conversation {
  private client: PlaybusClient;
  /** How many lines of each run's conversation have been dealt with. */
  private readonly heard = new Map<string, number>();
  private lastNote?: string;
  private readonly guard: LineGuard;

  constructor(
    private readonly invocation: Invocation<TrustOption>,
    private readonly id: string,
    private readonly person: Respondent,
    private readonly manner: Manner,
  ) {
    this.client = invocation.client;
    this.guard = guardLines(invocation.options, (runIds) =>
      this.patiently((client) => takesSecureValues(client, runIds)),
    );
  }

  async hold(): Promise<Run> {
    const { id, person, manner } = this;
    let anyone = manner.resumes;
    for (let pause = FIRST_POLL_MS; ; pause = longerPause(pause)) {
      const run = await this.patiently(({ runs }) => runs.get(id));
      this.recite(run);
      if (isFinished(run.status)) return run;
      const question = await this.nextQuestion(anyone);
      if (question) {
        if (!(await this.put(question))) return run;
        [pause, anyone] = [FIRST_POLL_MS, false];
        continue;
      }
      if (run.status !== 'running') {
        // A question that has just been put is found in the next round.
        if (pause > FIRST_POLL_MS * 4) {
          this.note(whyWaiting(run));
          if (!(manner.watch || (person.stays() && run.steps.length > 0))) return run;
        }
      }
      await sleep(pause);
    }
  }

  private async nextQuestion(anyone?: boolean): Promise<WaitingQuestion | undefined> {
    for (const whom of anyone ? (['me', 'anyone'] as const) : (['me'] as const)) {
      const query = { runId: this.id, for: whom, limit: 500 };
      const { items } = await this.patiently(({ questions }) => questions.list(query));
      if (items.length > 0) return items.at(-1);
    }
    return undefined;
  }

  /** Says whether the person gave an answer. */
  private async put(question: WaitingQuestion): Promise<boolean> {
    const { runId, problem } = question;
    // What led up to it: the run may have moved on since it was read, or this may be a child's.
    this.recite(await this.patiently(({ runs }) => runs.get(runId)));
    if (problem) this.person.tell('problem', problem);
    const text = await this.guard.ask(this.person, question, this.id);
    this.lastNote = undefined;
    if (text === undefined) {
      this.note(`The run waits for an answer. To give it: playbus run answer ${this.id}`);
      return false;
    }
    try {
      this.recite(await this.patiently((client) => sendAnswer(client, runId, text, question)));
    } catch (error) {
      if (!(error instanceof PlaybusError)) throw error;
      const isBadFile = error.code === 'unreadable_file' || error.status === 413;
      if (!isBadFile && error.code !== 'question_not_open') throw error;
      this.note(error.message);
      if (isBadFile) await this.guard.stop('The file was not taken', [this.id, runId]);
    }
    return true;
  }

  private recite({ id, name, conversation }: Run): void {
    this.guard.recall({ name, conversation });
    const lastAnswer = (): number => conversation.findLastIndex(({ kind }) => kind === 'answer');
    const from = this.heard.get(id) ?? (this.manner.resumes ? lastAnswer() + 1 : 0);
    for (const { kind, text } of conversation.slice(from)) {
      if (kind === 'say' || kind === 'end') this.person.tell('said', text);
      if (kind === 'timeout') this.person.tell('note', text);
    }
    this.heard.set(id, Math.max(from, conversation.length));
  }

  private note(text: string): void {
    if (text !== this.lastNote) this.person.tell('note', text);
    this.lastNote = text;
  }

  /** Outlasts a restart, after which a local Playbus may listen on another port. */
  private async patiently<Result>(
    request: (client: PlaybusClient) => Promise<Result>,
  ): Promise<Result> {
    const deadline = Date.now() + PATIENCE_MS;
    for (let again = false; ; again = true) {
      try {
        if (again) this.client = connect(this.invocation.options);
        return await request(this.client);
      } catch (error) {
        if (!isAway(error) || this.heard.size === 0 || Date.now() > deadline) throw error;
        this.note('Playbus does not answer. Waiting for it to come back…');
        await sleep(SLOWEST_POLL_MS);
      }
    }
  }
}

function whyWaiting({ id, status, steps, question, message }: Run): string {
  if (question) return `The run waits for someone else to answer: ${question.text}`;
  if (steps.length === 0 && message) return message;
  if (status !== 'waiting_for_approval')
    return `The run is waiting, and goes on without you. To follow it: playbus run watch ${id}`;
  const waiting = steps.find((step) => step.status === 'waiting' && step.proposalId);
  return `The run waits for an approval. To give it: playbus inbox approve ${waiting?.proposalId ?? '<id>'}`;
}
