import { setTimeout as sleep } from 'node:timers/promises';
import { type PlaybusClient, PlaybusError, Proposed } from '@playbus/client';
import type { ChatLine, ChatTurn } from '@playbus/contracts';
import { printJson } from '../../output/print';
import { FIRST_POLL_MS, longerPause } from '../polling';
import { guardLines, INPUT_STOPPED, type TrustOption } from '../runs/line-guard';
import type { Respondent, Tone, Vet } from '../runs/respondents';
import { anyPlaybookIsSecure } from '../runs/secure-inputs';
import { sendAnswer } from '../runs/send-answer';
import type { Invocation } from '../server-command';
import { agrees, meetPerson, prompt, saveAndSay, savingQuestion } from './keep-draft';
import { showDraft } from './show-draft';

const TONES: Record<Exclude<ChatLine['kind'], 'question'>, Tone> = {
  reply: 'said',
  say: 'said',
  end: 'said',
  problem: 'problem',
  note: 'note',
};

const LEAVING = /^(exit|quit)$/i;

/** Talks until the input ends, or the person says "exit". */
export async function chat({
  client,
  options,
}: Invocation<TrustOption & { yes?: boolean }>): Promise<void> {
  const person = await meetPerson(options.json);
  const guard = guardLines(options, () => anyPlaybookIsSecure(client));
  let hasSpoken = false;
  // A later line may be meant for a run that did not start, or has not asked for it.
  const vetMessage: Vet = async (line) => {
    if (!line.trim() || LEAVING.test(line.trim())) return;
    if (hasSpoken)
      await guard.stop('No question is open, and only the first line goes to the model');
    hasSpoken = true;
  };
  const vetConsent: Vet = async (line) => {
    if (!/^(y|yes|n|no)?$/i.test(line.trim()))
      await guard.stop('The next line is neither yes nor no');
  };
  const hear = ({ question, state }: ChatTurn): Promise<string | undefined> =>
    question
      ? guard.ask(person, question, state.run?.id ?? question.runId)
      : prompt(person, 'What would you like?', vetMessage);
  let pause = FIRST_POLL_MS;
  try {
    for (let turn: ChatTurn | undefined = { lines: [], state: { history: [] } }; turn;) {
      const last: ChatTurn = turn;
      turn = await nextTurn(client, person, hear, last, pause).catch((error: unknown) => {
        person.tell('problem', survivable(error));
        return { lines: [], question: last.question, state: last.state };
      });
      if (!turn) break;
      pause = turn.lines.length > 0 ? FIRST_POLL_MS : longerPause(pause);
      if (options.json) printJson({ ...turn, state: undefined }, 0);
      recite(person, turn);
      const { draft } = turn;
      if (!draft) continue;
      if (!options.json) showDraft(draft, Boolean(draft.playbookId ?? draft.automationId));
      if (!options.yes && !(await agrees(person, savingQuestion(draft), vetConsent))) continue;
      await saveAndSay(client, draft, options.json).catch((error: unknown) =>
        person.tell('problem', survivable(error)),
      );
    }
  } finally {
    person.close();
  }
}

async function nextTurn(
  client: PlaybusClient,
  person: Respondent,
  hear: (turn: ChatTurn) => Promise<string | undefined>,
  last: ChatTurn,
  pause: number,
): Promise<ChatTurn | undefined> {
  const { question, run, state } = last;
  if (!question && run?.status === 'running') {
    await sleep(pause);
    return client.copilot.chat({ state });
  }
  const message = await hear(last);
  if (message === undefined || (!question && LEAVING.test(message.trim()))) {
    if (state.run) person.tell('note', `The run goes on: playbus run answer ${state.run.id}`);
    return undefined;
  }
  if (question?.type === 'document') {
    await sendAnswer(client, question.runId, message, question);
    return client.copilot.chat({ state: { ...state, asked: undefined } });
  }
  return client.copilot.chat({ state, message: question || message.trim() ? message : undefined });
}

function recite(person: Respondent, { lines, question, run, state }: ChatTurn): void {
  // A question is shown when it is put.
  for (const { kind, text } of lines) if (kind !== 'question') person.tell(TONES[kind], text);
  if (question || !state.run || !run?.status.startsWith('waiting')) return;
  const what = run.status === 'waiting_for_approval' ? 'waits for an approval' : 'is waiting';
  person.tell('note', `"${run.name}" ${what}. Send an empty line to hear more.`);
}

/** What to say of a failure that the chat outlasts. Any other is thrown again. */
function survivable(error: unknown): string {
  if (error instanceof Proposed) return error.message;
  const isFatal =
    !(error instanceof PlaybusError) ||
    ['no_model', 'unreachable', INPUT_STOPPED].includes(error.code) ||
    [401, 403].includes(error.status ?? 0);
  if (isFatal) throw error;
  if (!process.stdin.isTTY) process.exitCode = 1;
  return error.message;
}
