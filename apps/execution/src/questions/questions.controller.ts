import { Controller } from '@nestjs/common';
import { Answers, Bus } from '@playbus/bus';
import {
  type Action,
  addressQuestion,
  answerQuestion,
  findUser,
  type InWorkspace,
  listQuestions,
  notFound,
  type Page,
  type PageRequest,
  readParamNames,
  Refusal,
  resolveTarget,
  type Run,
  type SealedAnswer,
  type WaitingQuestion,
} from '@playbus/contracts';
import { EventLog, isUuid, readPage } from '@playbus/event-store';
import { DataSource } from 'typeorm';
import { RunLoader } from '../driver/run-loader';
import { Runnables } from '../driver/runnables';
import { RunQueries } from '../runs/run-queries';
import { privateTo } from '../runs/run-record';
import { AnswerTaker } from './answer-taker';
import { QuestionRow, toWaitingQuestion } from './question.table';

@Controller()
export class QuestionsController {
  constructor(
    private readonly taker: AnswerTaker,
    private readonly loader: RunLoader,
    private readonly queries: RunQueries,
    private readonly runnables: Runnables,
    private readonly database: DataSource,
    private readonly log: EventLog,
    private readonly bus: Bus,
  ) {}

  @Answers(answerQuestion)
  async answer(action: Action<SealedAnswer>): Promise<Run | Refusal> {
    const { workspaceId, actor, key, args } = action;
    const run =
      isUuid(args.id) && (await this.loader.load({ workspaceId, id: args.id.toLowerCase() }));
    if (!run || run.header.errand) return notFound('run', args.id);
    const user = await this.bus.expect(findUser, { workspaceId, user: actor.userId ?? '' });
    const hidden = user.role !== 'admin' && (privateTo(run.header) ?? user.id) !== user.id;
    const repeated = await this.log.madeBy(workspaceId, key);
    if (hidden && !repeated && !run.machine.questions().some(({ userId }) => userId === user.id))
      return notFound('run', args.id);
    const refusal = repeated ? undefined : await this.taker.take(action, run, user);
    const memberId = user.role === 'member' ? user.id : undefined;
    const read = refusal ?? (await this.queries.read({ ...run, readerId: user.id, memberId }));
    return hidden && !(read instanceof Refusal) ? forGuest(read, user.id) : read;
  }

  @Answers(addressQuestion)
  async address({
    workspaceId,
    args: { user },
  }: Action<{ user: string }>): Promise<{ userId: string } | Refusal> {
    const found = await this.bus.ask(findUser, { workspaceId, user });
    return found instanceof Refusal ? found : { userId: found.id };
  }

  @Answers(listQuestions)
  list(
    request: PageRequest & { userId?: string; runId?: string },
  ): Promise<Page<WaitingQuestion> | Refusal> {
    const { workspaceId, userId, runId } = request;
    const query = this.database
      .getRepository(QuestionRow)
      .createQueryBuilder('asked')
      .where({ workspaceId, ...(userId && { userId }) });
    if (runId) query.andWhere([{ runId }, { rootId: runId.toLowerCase() }]);
    return readPage(query, request, toWaitingQuestion);
  }

  @Answers(readParamNames)
  async paramNames({
    workspaceId,
    playbook: reference,
  }: InWorkspace & { playbook: string }): Promise<{ plain: string[]; secure: string[] } | Refusal> {
    const found = await this.bus.ask(resolveTarget, { workspaceId, kind: 'playbook', reference });
    if (found instanceof Refusal) return found;
    const runnable = await this.runnables.load(workspaceId, found.target);
    if (runnable instanceof Refusal) return runnable;
    const named = (wanted: boolean): string[] =>
      runnable.inputs.filter(({ secure = false }) => secure === wanted).map(({ name }) => name);
    return { plain: named(false), secure: named(true) };
  }
}

/** Someone whom another user's personal run has asked sees only where it stands, and their questions. */
function forGuest(run: Run, userId: string): Run {
  const questions = run.questions.filter((question) => question.userId === userId);
  const withheld = { trigger: {}, variables: {}, steps: [], conversation: [] };
  const about = { eventId: null, subjectId: null, message: null, error: null };
  return { ...run, ...withheld, ...about, questions, question: questions[0] };
}
