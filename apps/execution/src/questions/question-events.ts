import {
  type NewEvent,
  type QuestionNotices,
  QUESTIONS_CHANGED,
  stringifyJson,
  type WaitingQuestion,
} from '@playbus/contracts';
import {
  type Change,
  deleteRow,
  derivedId,
  insertRow,
  type ProjectedEvent,
  updateRow,
} from '@playbus/event-store';
import { type QuestionChanges, questionChanges, type RunEvent } from '@playbus/flow';
import { type RunHeader, runIdOf } from '../runs/run-record';
import { QuestionRow } from './question.table';

interface Detail extends QuestionChanges, QuestionNotices {
  opened: WaitingQuestion[];
  rootId: string;
}

/** The event for what the interpreter has just done to a run's questions, if it has done anything. */
export function questionsChanged(
  runId: string,
  { target, chain, attended }: RunHeader,
  events: unknown[],
): Omit<NewEvent, 'stream' | 'version'>[] {
  const { refused, closed, ...changes } = questionChanges(events as RunEvent[]);
  const opened = changes.opened.map((question) => ({ ...question, runId, name: target.name }));
  if (opened.length + refused.length + closed.length === 0) return [];
  const gone = new Set(closed);
  const unseen = opened.filter(({ id, variable }) => !(attended && variable) && !gone.has(id));
  const detail: Detail = { opened, refused, closed, unseen, rootId: chain.rootId };
  return [{ type: QUESTIONS_CHANGED, detail, deliverTo: unseen.length ? ['notifications'] : [] }];
}

export function projectQuestions(event: ProjectedEvent): Change[] {
  if (event.type !== QUESTIONS_CHANGED) return [];
  const { opened, refused, closed, rootId } = event.detail as Detail;
  const runId = runIdOf(event);
  const rowId = (id: string): string => derivedId('question', runId, id);
  return [
    ...opened.map((question) =>
      insertRow(QuestionRow, {
        id: rowId(question.id),
        workspaceId: event.workspaceId,
        runId,
        userId: question.userId,
        createdAt: question.askedAt,
        rootId,
        question: stringifyJson(question),
        problem: null,
      }),
    ),
    ...refused.map(({ id, problem }) => updateRow(QuestionRow, { id: rowId(id), problem })),
    ...closed.map((id) => deleteRow(QuestionRow, { id: rowId(id) })),
  ];
}
