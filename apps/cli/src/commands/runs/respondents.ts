// Where the answers of a conversation come from: a person at a terminal, or lines of input.
import { createInterface } from 'node:readline';
import { MASK, type Question } from '@playbus/contracts';
import { print } from '../../output/print';
import { printable, styled } from '../../output/text';

export type Tone = 'said' | 'problem' | 'note';

/** Sees a piped line before it is shown or used, and throws to refuse it. */
export type Vet = (line: string) => Promise<void>;

export interface Respondent {
  /** Nothing, if no answer will come. */
  ask(question: Question, vet?: Vet): Promise<string | undefined>;
  tell(tone: Tone, text: string): void;
  /** Whether to stay while the run waits for something else. */
  stays(): boolean;
  close(): void;
}

/** Keeps the line breaks of a message, and lets nothing else steer the terminal. */
function safeLines(text: string): string[] {
  return text.split(/\r?\n/).map(printable);
}

export async function atTerminal(): Promise<Respondent> {
  const { log, password, select, text } = await import('@clack/prompts');
  // Standard output is left to `--json`.
  const output = process.stderr;
  const tones = { said: log.message, problem: log.warn, note: log.info };
  const prompt = ({ text: asked, secure, options }: Question): Promise<unknown> => {
    const message = safeLines(asked).join('\n');
    if (secure) return password({ message, mask: '•', output });
    if (!options) return text({ message, output });
    const choices = options.map((option) => ({
      value: `${option}`,
      label: printable(`${option}`),
    }));
    return select({ message, options: choices, output });
  };
  return {
    async ask(question): Promise<string | undefined> {
      const answer = (await prompt(question)) ?? '';
      return typeof answer === 'string' ? answer : undefined;
    },
    tell: (tone, said) => tones[tone](safeLines(said).join('\n'), { output }),
    stays: () => true,
    close: () => undefined,
  };
}

/** Each line of standard input answers the question that is open, as if it were typed. */
export function fromLines(quiet: boolean): Respondent {
  const reader = createInterface({ input: process.stdin });
  const lines = reader[Symbol.asyncIterator]();
  let ended = false;
  const nextLine = async (): Promise<string | undefined> => {
    const { value, done } = await lines.next();
    ended = Boolean(done);
    return done ? undefined : value.replace(/^\uFEFF/, '');
  };
  let next = nextLine();
  const tell: Respondent['tell'] = (tone, text) => {
    if (quiet) return;
    for (const line of text.split(/\r?\n/))
      print(tone === 'said' ? line : styled(tone === 'note' ? 'dim' : 'yellow', line));
  };
  return {
    async ask({ text, options, secure }, vet): Promise<string | undefined> {
      tell('said', options ? `${text} (${options.join(', ')})` : text);
      const line = await next;
      if (line === undefined) return undefined;
      await vet?.(line);
      next = nextLine();
      tell('note', `> ${secure ? MASK : line}`);
      return line;
    },
    tell,
    stays: () => !ended,
    close(): void {
      reader.close();
      process.stdin.destroy();
    },
  };
}
