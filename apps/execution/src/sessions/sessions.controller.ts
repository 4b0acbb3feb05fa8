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
    const { workspaceId, playbookId, subjectEntityId, status } = request;
    const query = this.rows.createQueryBuilder('session').where({ workspaceId });
    if (playbookId) query.andWhere({ playbookId });
    if (subjectEntityId) query.andWhere({ subjectEntityId });
    if (status) query.andWhere({ status });
    return readPage(query, request, toSession);
  }

  @Answers(readSession)
  async read({ workspaceId, id }: ById): Promise<Session | Refusal> {
    const row = isUuid(id) && (await this.rows.findOneBy({ workspaceId, id }));
    return row ? toSession(row) : notFound('session', id);
  }

  @Answers(completeSession)
  async complete({
    workspaceId,
    key,
    args: { id, summary },
  }: Action<{ id: string; summary?: string }>): Promise<Session | Refusal> {
    const session = await this.read({ workspaceId, id });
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
