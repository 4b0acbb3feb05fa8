import { PlaybusError } from '@playbus/client';
import type { Run, WaitingQuestion } from '@playbus/contracts';
import type { Respondent } from './respondents';

export const TRUST_INPUT = [
  '--trust-input',
  'use each piped line for whatever is asked next; only for input with no secure value',
] as const;

export interface TrustOption {
  trustInput?: boolean;
}

/** Whether the input may hold a secure value, given the runs that it is for. */
type AtStake = (runIds: string[]) => Promise<boolean>;

export const INPUT_STOPPED = 'input_stopped';

/**
 * Piped lines are written before their questions are seen. After a question that their writer may
 * not have counted, each would answer the wrong one, and a secure value would be kept in the open.
 */
export class LineGuard {
  /** Steps and variables, by their definition's name: a child that is called again is a new run. */
  private readonly answered = new Set<string>();
  private hasUsedLine = false;

  constructor(private readonly isAtStake: AtStake) {}

  /** Takes note of what was answered before this command, since a flow can jump back to that. */
  recall({ name, conversation }: Pick<Run, 'name' | 'conversation'>): void {
    for (const { kind, nodeId } of conversation)
      if (kind === 'answer') this.answered.add(`${name}\nstep ${nodeId}`);
  }

  /** `runId` is the run that the person follows, which may be the parent of the one that asks. */
  async ask(
    person: Pick<Respondent, 'ask'>,
    question: WaitingQuestion,
    runId: string,
  ): Promise<string | undefined> {
    const { name, nodeId, variable, text, problem, secure } = question;
    const keys = [`${name}\nstep ${nodeId ?? text}`];
    if (variable) keys.push(`${name}\nvariable ${variable}`);
    const runIds = [runId, question.runId];
    if (this.hasUsedLine && problem && !secure)
      await this.stop('An answer was not accepted in full', runIds);
    const isRepeat = this.hasUsedLine && !problem && keys.some((key) => this.answered.has(key));
    const line = await person.ask(question, async () => {
      if (isRepeat) await this.stop('A question came again', runIds);
    });
    for (const key of keys) this.answered.add(key);
    this.hasUsedLine = true;
    return line;
  }

  async stop(cause: string, runIds: string[] = []): Promise<void> {
    if (!(await this.isAtStake(runIds))) return;
    const [runId] = runIds;
    const goOn = runId ? ` To go on: playbus run answer ${runId}` : '';
    throw new PlaybusError(
      INPUT_STOPPED,
      `${cause}, so no later line was used: it may be a secure value. For input that has none, there is --trust-input.${goOn}`,
    );
  }
}

export function guardLines({ trustInput }: TrustOption, isAtStake: AtStake): LineGuard {
  return new LineGuard(async (runIds) => !process.stdin.isTTY && !trustInput && isAtStake(runIds));
}
