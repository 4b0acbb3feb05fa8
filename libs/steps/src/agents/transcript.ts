// Where a tool loop stands follows from its transcript alone.
import {
  type Brief,
  type CallResult,
  type Json,
  storableText,
  stringifyJson,
  tokensOf,
  type ToolCall,
  type TranscriptEntry,
} from '@playbus/contracts';
import { fail, type Failure } from '../decision';

/** About 12,000 tokens. Each result is sent again with every later turn. */
const MAX_RESULT_CHARACTERS = 50_000;

export type Due =
  | { type: 'start' }
  | { type: 'turn'; brief: Brief }
  | { type: 'call'; brief: Brief; call: ToolCall }
  | { type: 'answer'; brief: Brief; answer: Json }
  | { type: 'outside'; brief: Brief; reason: string }
  | { type: 'reported'; result: Json }
  | Failure;

/** Budgets count from the last brief, so a Retry goes on with the same transcript and new budgets. */
export function dueOf(transcript: readonly TranscriptEntry[]): Due {
  const current = transcript.slice(transcript.findLastIndex(({ type }) => type === 'brief'));
  const [brief, last] = [current[0], current.at(-1)];
  if (brief?.type !== 'brief' || !last) return { type: 'start' };
  if (last.type === 'report') {
    return last.failure === undefined
      ? { type: 'reported', result: last.result ?? null }
      : fail('work_failed', last.failure);
  }
  if (last.type === 'handover')
    return { type: 'outside', brief, reason: `The agent has handed it over: ${last.reason}` };
  if (brief.model === null) return { type: 'outside', brief, reason: NO_MODEL };
  const { turns, inputTokens, outputTokens } = tokensOf(current);
  const tokens = inputTokens + outputTokens;
  const outOfTokens = (): Failure =>
    fail('agent_tokens', `The agent has used ${tokens} tokens; its budget is ${brief.maxTokens}.`);
  if (tokens > brief.maxTokens) return outOfTokens();
  const call = openCall(transcript);
  if (call) return { type: 'call', brief, call };
  if (last.type === 'turn') {
    if (!last.fault) return { type: 'answer', brief, answer: last.answer ?? null };
    const before = current.at(-2);
    if (before?.type === 'turn')
      return fail(last.fault.code, `Two replies in a row cannot be used. ${last.fault.message}`);
  }
  if (tokens === brief.maxTokens) return outOfTokens();
  if (turns < brief.maxTurns) return { type: 'turn', brief };
  return fail('agent_turns', `The agent has not finished in ${turns} turns, which is its budget.`);
}

export const NO_MODEL = 'No model is set (PLAYBUS_MODEL).';

/** By position, since some servers give every call the same id. */
function openCall(transcript: readonly TranscriptEntry[]): ToolCall | undefined {
  const at = transcript.findLastIndex(({ type }) => type === 'turn');
  const turn = transcript[at];
  const answered = transcript.slice(at).filter(({ type }) => type === 'result').length;
  return turn?.type === 'turn' ? turn.calls[answered] : undefined;
}

export function resultOf(
  { id: callId, name }: ToolCall,
  status: CallResult['status'],
  whole: Json,
): CallResult {
  const text = stringifyJson(whole);
  const output =
    text.length <= MAX_RESULT_CHARACTERS
      ? whole
      : {
          cutShort: `The result has ${text.length} characters, and only the first ${MAX_RESULT_CHARACTERS} follow.`,
          beginning: storableText(text.slice(0, MAX_RESULT_CHARACTERS)),
        };
  return { type: 'result', callId, name, status, output };
}
