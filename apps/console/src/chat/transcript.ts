import type { ChatLine, ChatTurn, CopilotDraft, Question, Utterance } from '@playbus/contracts';

const KEPT_ENTRIES = 300;
const MASK = '••••••';

export type Entry =
  | { kind: ChatLine['kind'] | 'own'; text: string }
  | { kind: 'run'; text: string; runId: string }
  | { kind: 'draft'; draft: CopilotDraft; savedId?: string };

/** A chat as the tab keeps it. Answers come into it only from the server, which masks them. */
export interface Transcript extends Pick<ChatTurn, 'state' | 'question' | 'run'> {
  entries: Entry[];
}

export const BLANK: Transcript = { entries: [], state: { history: [] } };

export function withEntries(transcript: Transcript, ...entries: Entry[]): Transcript {
  return { ...transcript, entries: [...transcript.entries, ...entries].slice(-KEPT_ENTRIES) };
}

export function withTurn(transcript: Transcript, turn: ChatTurn): Transcript {
  const { lines, state, question, draft } = turn;
  const isNew = turn.run && turn.run.id !== transcript.run?.id;
  const run = turn.run ?? transcript.run;
  const started: Entry[] = isNew && run ? [{ kind: 'run', text: run.name, runId: run.id }] : [];
  // The run's own entry says this, with a link.
  const said = lines.filter(
    ({ kind, text }) => kind !== 'note' || text !== `Started "${run?.name}".`,
  );
  const drafted: Entry[] = draft ? [{ kind: 'draft', draft }] : [];
  const { entries } = transcript;
  return withEntries({ entries, state, question, run }, ...started, ...said, ...drafted);
}

/** The answer that closed a question, wherever it was given. None if it timed out or was dropped. */
export function answerTo(question: Question, conversation: Utterance[]): string | undefined {
  const at = conversation.findLastIndex(
    ({ kind, text, at }) => kind === 'question' && text === question.text && at <= question.askedAt,
  );
  const later = conversation.slice(at + 1).filter((it) => it.nodeId === conversation[at]?.nodeId);
  const answer = later.find(
    ({ kind }, index) =>
      kind === 'timeout' || (kind === 'answer' && later[index + 1]?.kind !== 'refusal'),
  );
  if (answer?.kind !== 'answer') return undefined;
  return question.secure ? MASK : answer.text;
}
