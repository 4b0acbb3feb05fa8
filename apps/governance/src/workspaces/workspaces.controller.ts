import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  type ById,
  createWorkspace,
  listWorkspaces,
  type Membership,
  notFound,
  type Page,
  type PageRequest,
  readMembership,
  type Refusal,
  type Workspace,
} from '@playbus/contracts';
import { readPage } from '@playbus/event-store';
import { DataSource } from 'typeorm';
import { toUser } from '../users/user.table';
import { Users } from '../users/users';
import { toWorkspace, WorkspaceRow } from './workspace.table';
import { Workspaces } from './workspaces';

@Controller()
export class WorkspacesController {
  constructor(
    private readonly workspaces: Workspaces,
    private readonly users: Users,
    private readonly database: DataSource,
  ) {}

  @Answers(createWorkspace)
  create(action: Action<{ name: string }>): Promise<Workspace | Refusal> {
    return this.workspaces.create(action);
  }

  @Answers(listWorkspaces)
  list(request: PageRequest & { all: boolean }): Promise<Page<Workspace> | Refusal> {
    const query = this.database.createQueryBuilder(WorkspaceRow, 'workspace');
    if (!request.all) query.where({ id: request.workspaceId });
    return readPage(query, request, toWorkspace);
  }

  @Answers(readMembership)
  async membership({ workspaceId, id }: ById): Promise<Membership | Refusal> {
    const workspace = await this.workspaces.find(workspaceId);
    const user = await this.users.find(workspaceId, id);
    return workspace && user ? { workspace, user: toUser(user) } : notFound('user', id);
  }
}
