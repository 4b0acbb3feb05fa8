import { setTimeout as sleep } from 'node:timers/promises';
import {
  type ChatLine,
  type ChatState,
  type ChatTurn,
  isFinished,
  type Run,
  type WaitingQuestion,
} from '@playbus/contracts';
import type { CallerApi } from '../mcp/own-api';

const FIRST_POLL_MS = 20;
/** The pauses double up to this, about five seconds in all. After that the client asks again. */
const LAST_POLL_MS = 2560;
/** A question is listed, and a child's end reaches its parent, a moment after the run waits. */
const SETTLING_MS = 160;

type Followed = NonNullable<ChatState['run']>;

/** Waits until a run asks, waits or ends, and gives what it has said since, word for word. */
export async function relay(api: CallerApi, state: ChatState): Promise<ChatTurn> {
  const { history, asked } = state;
  if (!state.run) return { lines: [], state: { history } };
  const { id } = state.run;
  const { run, question } = await settle(api, id);
  // A child run that asks is heard until it ends, and before its parent goes on.
  const others = [...Object.keys(state.run.heard), question?.runId ?? id].filter((it) => it !== id);
  const children = await Promise.all([...new Set(others)].map((it) => api.get<Run>(`/runs/${it}`)));
  const speakers = [...children.filter(hasEnded), run, ...children.filter((it) => !hasEnded(it))];
  const lines = speakers.flatMap((speaker) => newLines(speaker, state.run as Followed));
  const heard = Object.fromEntries(
    speakers.filter((it) => !hasEnded(it)).map((it) => [it.id, it.conversation.length]),
  );
  const shown = { id, name: run.name, status: run.status };
  if (hasEnded(run)) return { lines: [...lines, ...ending(run)], run: shown, state: { history } };
  const following = { history, run: { id, heard } };
  if (!question) return { lines, run: shown, state: following };
  if (question.id !== asked?.id || question.runId !== asked.runId) {
    if (question.problem) lines.push({ kind: 'problem', text: question.problem });
    lines.push({ kind: 'question', text: question.text });
  }
  const next = { ...following, asked: { runId: question.runId, id: question.id } };
  return { lines, question, run: shown, state: next };
}

async function settle(
  api: CallerApi,
  runId: string,
): Promise<{ run: Run; question?: WaitingQuestion }> {
  for (let pause = FIRST_POLL_MS; ; pause *= 2) {
    // The questions first, so that the run has all that was said before one.
    const query = { runId, limit: 500 };
    const { questions } = await api.get<{ questions: WaitingQuestion[] }>('/questions', query);
    const run = await api.get<Run>(`/runs/${runId}`);
    const question = questions.at(-1);
    const patience = run.status === 'running' ? LAST_POLL_MS : SETTLING_MS;
    if (question || hasEnded(run) || pause > patience) return { run, question };
    await sleep(pause);
  }
}

function hasEnded({ status }: Run): boolean {
  return isFinished(status);
}

function newLines({ id, conversation }: Run, { heard }: Followed): ChatLine[] {
  return conversation.slice(heard[id] ?? 0).flatMap(({ kind, text }): ChatLine[] => {
    if (kind === 'say' || kind === 'end') return [{ kind, text }];
    return kind === 'timeout' ? [{ kind: 'note', text }] : [];
  });
}

function ending({ name, status, error, message, conversation }: Run): ChatLine[] {
  const isSaid = conversation.some(({ text }) => text === message);
  const why = error ?? (isSaid ? null : message);
  if (status !== 'completed') {
    const text = `"${name}" ended as ${status.replaceAll('_', ' ')}${why ? `: ${why}` : '.'}`;
    return [{ kind: 'problem', text }];
  }
  if (why) return [{ kind: 'end', text: why }];
  return conversation.at(-1)?.kind === 'end' ? [] : [{ kind: 'note', text: `"${name}" is done.` }];
}
