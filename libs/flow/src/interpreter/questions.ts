// What follows when a question is answered or runs out of time, and what a run shows of that.
import type { JsonObject, Question, Utterance } from '@playbus/contracts';
import type { Done } from '@playbus/steps';
import type { Asked, Given, RunEvent } from './events';
import type { RunInput, StepKey } from './protocol';
import type { Execution, RunState } from './state';
import { situationOf } from './execute';
import type { Turn } from './turn';

type Answer = Extract<RunInput, { type: 'answer' }>;

export function takeAnswer(turn: Turn, execution: Execution, { answer, reading }: Answer): void {
  if (execution.phase !== 'question') return;
  const { key: step, node, input, startedAt } = execution;
  if ('problem' in reading) {
    return turn.record({ type: 'refused', step, at: turn.now, answer, ...reading });
  }
  const given = { answer: reading.value, by: answer.by, response_ms: turn.now - startedAt };
  const done = node?.behaviour.signal?.(given, input, situationOf(turn, execution));
  settleQuestion(turn, execution, done as Done, answer);
}

export function settleQuestion(turn: Turn, execution: Execution, done: Done, answer?: Given): void {
  const { frame, nodeId: node, key: step } = execution;
  const closes = { step, answer };
  turn.record({ ...done, type: 'completed', in: frame.key, node, at: turn.now, closes });
}

function iso(instant: number): string {
  return new Date(instant).toISOString();
}

function shown({ step, node, asking, at, until, problem }: Asked & { problem?: string }): Question {
  const expiresAt = until === undefined ? undefined : iso(until);
  return { id: step, nodeId: node, ...asking, askedAt: iso(at), expiresAt, problem };
}

/** Oldest first. */
export function openQuestions({ questions }: RunState): Question[] {
  return [...(questions?.values() ?? [])].map(shown);
}

/** What earlier answers to this question have told of its document. */
export function partialAnswer({ questions }: RunState, step: StepKey): JsonObject | undefined {
  return questions?.get(step)?.partial;
}

export interface QuestionChanges {
  opened: Question[];
  refused: { id: StepKey; problem: string }[];
  closed: StepKey[];
}

/** What these events have done to the open questions. */
export function questionChanges(events: readonly RunEvent[]): QuestionChanges {
  const changes: QuestionChanges = { opened: [], refused: [], closed: [] };
  for (const event of events) {
    if (event.type === 'asked') changes.opened.push(shown(event));
    if (event.type === 'refused') changes.refused.push({ id: event.step, problem: event.problem });
    if (event.type === 'completed' && event.closes) changes.closed.push(event.closes.step);
    if (event.type === 'ended') changes.closed = changes.closed.concat(event.unanswered ?? []);
  }
  return changes;
}

export function conversationOf(events: readonly RunEvent[]): Utterance[] {
  const lines: Utterance[] = [];
  const askers = new Map<StepKey, string>();
  for (const event of events) {
    const add = (kind: Utterance['kind'], nodeId: string, text: string, userId?: string): number =>
      lines.push({ kind, nodeId, text, userId, at: iso((event as { at: number }).at) });
    if (event.type === 'asked') {
      askers.set(event.step, event.node);
      add('question', event.node, event.asking.text, event.asking.userId);
    } else if (event.type === 'refused') {
      const nodeId = askers.get(event.step) as string;
      add('answer', nodeId, event.answer.text, event.answer.by);
      add('refusal', nodeId, event.problem);
    } else if (event.type === 'completed') {
      const { node, closes, message, ends } = event;
      if (closes?.answer) add('answer', node, closes.answer.text, closes.answer.by);
      else if (closes) add('timeout', node, 'No answer came in time.');
      if (message !== undefined) add(ends ? 'end' : 'say', node, message);
    }
  }
  return lines;
}
