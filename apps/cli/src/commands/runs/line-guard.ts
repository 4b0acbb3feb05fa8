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

export const INPUT_STOPPED = 'input_stopped';

/**
 * Piped lines are written before their questions are seen. After a question that their writer may
 * not have counted, each would answer the wrong one, and a secure value would be kept in the open.
 */
export class LineGuard {
  /** Steps and variables, by their definition's name: a child that is called again is a new run. */
  private readonly answered = new Set<string>();
  private hasUsedLine = false;

  constructor(private readonly isOn: boolean) {}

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
    const { name, nodeId, variable, text, problem } = question;
    const keys = [`${name}\nstep ${nodeId ?? text}`];
    if (variable) keys.push(`${name}\nvariable ${variable}`);
    if (this.hasUsedLine && problem) this.stop('An answer was not accepted in full', runId);
    const isRepeat = this.hasUsedLine && keys.some((key) => this.answered.has(key));
    const line = await person.ask(question, () => {
      if (isRepeat) this.stop('A question came again', runId);
    });
    for (const key of keys) this.answered.add(key);
    this.hasUsedLine = true;
    return line;
  }

  stop(cause: string, runId?: string): void {
    if (!this.isOn) return;
    const goOn = runId ? ` To go on: playbus run answer ${runId}` : '';
    throw new PlaybusError(
      INPUT_STOPPED,
      `${cause}, so no later line was used: it may be a secure value. For input that has none, there is --trust-input.${goOn}`,
    );
  }
}

export function guardLines({ trustInput }: TrustOption): LineGuard {
  return new LineGuard(!process.stdin.isTTY && !trustInput);
}
