import { Controller } from '@nestjs/common';
import { Answers } from '@playbus/bus';
import {
  type Action,
  changeUser,
  createUser,
  findUser,
  type InWorkspace,
  listUsers,
  type NewUser,
  notFound,
  type Page,
  type PageRequest,
  Refusal,
  type User,
  type UserChange,
} from '@playbus/contracts';
import { EventLog, readPage } from '@playbus/event-store';
import { checkUserChange } from '@playbus/policy';
import { CurrentRights } from './current-rights';
import { toUser, userChanged, userCreated } from './user.table';
import { Users } from './users';

@Controller()
export class UsersController {
  constructor(
    private readonly log: EventLog,
    private readonly users: Users,
    private readonly rights: CurrentRights,
  ) {}

  @Answers(findUser)
  async find({ workspaceId, user }: InWorkspace & { user: string }): Promise<User | Refusal> {
    const row = await this.users.find(workspaceId, user);
    return row ? toUser(row) : notFound('user', user);
  }

  @Answers(listUsers)
  list(request: PageRequest): Promise<Page<User> | Refusal> {
    return readPage(this.users.of(request.workspaceId), request, toUser);
  }

  @Answers(createUser)
  create(action: Action<NewUser>): Promise<User | Refusal> {
    const { workspaceId, key: id, args } = action;
    const { handle, email, role, timezone = 'UTC' } = args;
    return this.log.perform<User, User>(action, {
      contends: 'users',
      decide: async (createdAt) => {
        for (const field of ['handle', 'email'] as const) {
          if (await this.users.find(workspaceId, args[field])) {
            const message = `Another user has the ${field} "${args[field]}".`;
            return new Refusal('conflict', `${field}_taken`, message);
          }
        }
        const user = { id, workspaceId, handle, email, role, timezone, disabled: false, createdAt };
        return { events: [userCreated(user)], result: user };
      },
      recall: ({ detail }) => detail,
    });
  }

  @Answers(changeUser)
  change(action: Action<UserChange>): Promise<User | Refusal> {
    const { workspaceId, args } = action;
    const change = this.log.perform<User, User>(action, {
      contends: 'users',
      decide: async () => {
        const row = await this.users.find(workspaceId, args.user);
        if (!row) return notFound('user', args.user);
        const { role = row.role, timezone = row.timezone, disabled = row.disabled } = args;
        const user = { ...toUser(row), role, timezone, disabled };
        const same = role === row.role && timezone === row.timezone && disabled === row.disabled;
        const events = same ? [] : [userChanged(user, row.version + 1)];
        return checkUserChange(user) ?? { events, result: user };
      },
      recall: ({ detail }) => detail,
    });
    return this.rights.changedBy(change);
  }
}
