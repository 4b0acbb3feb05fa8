import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type ById,
  completeSession,
  listSessions,
  notFound,
  type Page,
  type PageRequest,
  readSession,
  Refusal,
  type Session,
  type SessionFilter,
  type Visibility,
} from '@playbus/contracts';
import { isUuid, readPage } from '@playbus/event-store';
import { DataSource, type Repository } from 'typeorm';
import { RunDriver } from '../driver/run-driver';
import { RunLoader } from '../driver/run-loader';
import { SessionRow, toSession } from './session.table';

@Controller()
export class SessionsController {
  private readonly rows: Repository<SessionRow>;

  constructor(
    database: DataSource,
    private readonly loader: RunLoader,
    private readonly driver: RunDriver,
  ) {
    this.rows = database.getRepository(SessionRow);
  }

  @Answers(listSessions)
  list(request: PageRequest & SessionFilter): Promise<Page<Session> | Refusal> {
    const { workspaceId, playbookId, subjectEntityId, status, visibleTo } = request;
    const query = this.rows.createQueryBuilder('session').where({ workspaceId });
    if (visibleTo)
      query.andWhere('(NOT session.personal OR session.userId = :visibleTo)', { visibleTo });
    if (playbookId) query.andWhere({ playbookId });
    if (subjectEntityId) query.andWhere({ subjectEntityId });
    if (status) query.andWhere({ status });
    return readPage(query, request, toSession);
  }

  @Answers(readSession)
  async read({ workspaceId, id, visibleTo }: ById & Visibility): Promise<Session | Refusal> {
    const row = isUuid(id) && (await this.rows.findOneBy({ workspaceId, id }));
    const shown = row && (!visibleTo || !row.personal || row.userId === visibleTo);
    return shown ? toSession(row) : notFound('session', id);
  }

  @Answers(completeSession)
  async complete({
    workspaceId,
    key,
    args: { id, summary, visibleTo },
  }: Action<{ id: string; summary?: string } & Visibility>): Promise<Session | Refusal> {
    const session = await this.read({ workspaceId, id, visibleTo });
    if (session instanceof Refusal) return session;
    const run = { workspaceId, id: session.runId };
    if (!(await this.loader.history(run))?.header.flowless) {
      return new Refusal(
        'conflict',
        'session_has_steps',
        'This session ends with its steps. To stop it, cancel its run.',
      );
    }
    const closed = await this.driver.command(
      run,
      { type: 'signal', step: '', value: summary ?? null },
      key,
    );
    if (closed) return this.read({ workspaceId, id });
    return new Refusal('conflict', 'session_closed', 'This session has already ended.');
  }
}
