import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type ById,
  listFullSessions,
  listSessions,
  notFound,
  type Page,
  type PageRequest,
  readSession,
  Refusal,
  type Session,
  type SessionFilter,
  type SessionSummary,
  type Visibility,
} from '@playbus/contracts';
import { readPage } from '@playbus/event-store';
import { describeWork } from '@playbus/flow';
import { DataSource } from 'typeorm';
import { toWork, WorkRow } from '../agents/work.table';
import { Graders } from './graders';
import { showSession } from './rules/view';
import { SessionRow, toSummary } from './session.table';
import { Sessions } from './sessions';

@Controller()
export class SessionsController {
  constructor(
    private readonly database: DataSource,
    private readonly sessions: Sessions,
    private readonly graders: Graders,
  ) {}

  @Answers(listSessions)
  list(request: PageRequest & SessionFilter): Promise<Page<SessionSummary> | Refusal> {
    const { workspaceId, playbookId, subjectEntityId, status, visibleTo } = request;
    const query = this.database.createQueryBuilder(SessionRow, 'session').where({ workspaceId });
    if (visibleTo)
      query.andWhere('(NOT session.personal OR session.userId = :visibleTo)', { visibleTo });
    if (playbookId) query.andWhere({ playbookId });
    if (subjectEntityId) query.andWhere({ subjectEntityId });
    if (status) query.andWhere({ status });
    return readPage(query, request, toSummary);
  }

  @Answers(listFullSessions)
  async listFull(request: PageRequest & SessionFilter): Promise<Page<Session> | Refusal> {
    const page = await this.list(request);
    if (page instanceof Refusal) return page;
    const items: Session[] = [];
    // One at a time, so that a long page leaves the pool to the runs.
    for (const summary of page.items) items.push(await this.show(summary));
    return { ...page, items };
  }

  @Answers(readSession)
  async read(request: ById & Visibility): Promise<Session | Refusal> {
    const found = await this.sessions.find(request);
    return found ? this.show(found) : notFound('session', request.id);
  }

  private async show(found: ById): Promise<Session> {
    const session = await this.sessions.load(found);
    const { row } = session;
    const { workspaceId, runId } = row;
    const work = await this.database.manager.findOneBy(WorkRow, { workspaceId, runId });
    return {
      ...showSession(toSummary(row), session, (one) => this.graders.obstacle(one, row)),
      waitsFor: work && describeWork(toWork(work)),
    };
  }
}
