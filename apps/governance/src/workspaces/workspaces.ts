import { Injectable, type OnModuleInit } from '@nestjs/common';
import { type Action, Refusal, type Workspace } from '@playbus/contracts';
import { DEFAULT_WORKSPACE_ID, derivedId, EventLog } from '@playbus/event-store';
import { OPERATOR_HANDLE } from '@playbus/policy';
import { DataSource } from 'typeorm';
import { findNamed } from '../users/find-named';
import { userCreated } from '../users/user.table';
import { toWorkspace, workspaceCreated, WorkspaceRow } from './workspace.table';

export function operatorId(workspaceId: string): string {
  return derivedId('operator', workspaceId);
}

@Injectable()
export class Workspaces implements OnModuleInit {
  constructor(
    private readonly log: EventLog,
    private readonly database: DataSource,
  ) {}

  /** Its key is fixed, so however many replicas start, and however often, there is one. */
  async onModuleInit(): Promise<void> {
    await this.create({
      workspaceId: DEFAULT_WORKSPACE_ID,
      key: DEFAULT_WORKSPACE_ID,
      actor: { kind: 'system' },
      args: { name: 'default' },
    });
  }

  /** By id, or by name in any letter case. */
  async find(reference: string): Promise<Workspace | undefined> {
    const row = await findNamed(
      () => this.database.createQueryBuilder(WorkspaceRow, 'workspace'),
      'name',
      reference,
    );
    return row ? toWorkspace(row) : undefined;
  }

  /** The action's key becomes the id, and the events are the first of the new workspace. */
  create(action: Action<{ name: string }>): Promise<Workspace | Refusal> {
    const { key: id, args } = action;
    return this.log.perform<Workspace, Workspace>(
      { ...action, workspaceId: id },
      {
        contends: 'workspace',
        decide: async (createdAt) => {
          if (await this.find(args.name)) {
            const message = `There is already a workspace called "${args.name}".`;
            return new Refusal('conflict', 'name_taken', message);
          }
          const workspace = { id, name: args.name, createdAt };
          const operator = userCreated({
            id: operatorId(id),
            workspaceId: id,
            handle: OPERATOR_HANDLE,
            email: null,
            role: 'admin',
            timezone: 'UTC',
            disabled: false,
            createdAt,
          });
          return { events: [workspaceCreated(workspace), operator], result: workspace };
        },
        recall: ({ detail }) => detail,
      },
    );
  }
}
