import { Controller, Param, Query, Req } from '@nestjs/common';
import { ApiBody, ApiTags } from '@nestjs/swagger';
import {
  answerPurpose,
  answerQuestion,
  listQuestions,
  MASK,
  type Problem,
  type Run,
  type WaitingQuestion,
} from '@playbus/contracts';
import { checkPerson } from '@playbus/policy';
import { Vault } from '@playbus/vault';
import type { FastifyRequest } from 'fastify';
import {
  ChoiceField,
  type Listing,
  listing,
  PageQuery,
  TextField,
  UuidField,
  WorkspaceDto,
} from '../edge/dto';
import { unlessRefused } from '../edge/errors';
import { type Caller, Route, Who } from '../edge/route';
import { Services } from '../edge/services';
import { readDto, refuseProblems } from '../edge/validation';
import { FILE_TYPES } from './answer-file';

class AnswerDto extends WorkspaceDto {
  @TextField({ min: 0, max: 100_000, description: 'As a person would type it.' })
  text!: string;

  @TextField({ optional: true, max: 5000, description: "Default: the run's `question`." })
  questionId?: string;
}

class AnswerQuery extends WorkspaceDto {
  @TextField({ optional: true, max: 255, description: 'Of a file, for the conversation.' })
  fileName?: string;

  @TextField({ optional: true, max: 5000, description: 'As in the body, for a file.' })
  questionId?: string;
}

/** A file may wait for its turn to be opened, and then for the model. */
const ANSWER_TERMS = { timeoutMs: 100_000 };

function readText(body: unknown): AnswerDto {
  const problems: Problem[] = [];
  const answer = readDto(AnswerDto, body ?? {}, problems);
  refuseProblems(problems);
  return answer;
}

class QuestionQuery extends PageQuery {
  @ChoiceField(['me', 'anyone'], { optional: true, description: '`anyone` is for admins.' })
  for?: 'me' | 'anyone';

  @UuidField({ optional: true, description: 'Of this run, and of those that it has started.' })
  runId?: string;
}

@Controller()
@ApiTags('Runs')
export class QuestionsController {
  constructor(
    private readonly services: Services,
    private readonly vault: Vault,
  ) {}

  @Route('GET', 'questions', 'List the questions that wait for the caller, newest first')
  async list(
    @Who() { workspaceId, actor, role }: Caller,
    @Query() { for: whom, runId, page }: QuestionQuery,
  ): Promise<Listing<'questions', WaitingQuestion>> {
    const userId = whom === 'anyone' && role === 'admin' ? undefined : actor.userId;
    const query = { workspaceId, userId, runId, ...page };
    return listing('questions', await this.services.ask(listQuestions, query));
  }

  /** A person's action is never proposed, so governance need not see the text. */
  @Route('POST', 'runs/:id/answer', "Answer a run's question")
  @ApiBody({
    type: AnswerDto,
    description: `Or a document's bytes, as ${FILE_TYPES.join(' or ')}.`,
  })
  answer(
    @Who() caller: Caller,
    @Param('id') id: string,
    @Query() query: AnswerQuery,
    @Req() { body }: FastifyRequest,
  ): Promise<Run> {
    unlessRefused(checkPerson(caller.actor, 'answer a question'));
    const fileName = Buffer.isBuffer(body) ? (query.fileName ?? 'A file') : undefined;
    const { text, questionId = query.questionId }: Pick<AnswerDto, 'text' | 'questionId'> =
      Buffer.isBuffer(body) ? { text: body.toString('base64') } : readText(body);
    const sealed = this.vault.seal(caller.workspaceId, answerPurpose(id), text);
    const logged = { id, questionId, text: MASK };
    const args = { id, questionId, sealed, fileName };
    return this.services.perform(caller, answerQuestion, args, logged, ANSWER_TERMS);
  }
}
