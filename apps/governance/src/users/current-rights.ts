import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { ACCESS_CHANGED, type Origin, type Role } from '@playbus/contracts';
import type { Rights } from '@playbus/policy';
import { LoadCache } from '@playbus/service';
import { Users } from './users';

/** How long a replica that missed the announcement of a change goes on without knowing of it. */
const TRUST_MS = 5000;

/** Users' roles, kept in memory because every action asks for them. */
@Injectable()
export class CurrentRights {
  private readonly roles = new LoadCache<Role | undefined>({
    max: 100_000,
    ttl: TRUST_MS,
  });

  constructor(
    private readonly users: Users,
    private readonly bus: Bus,
  ) {
    bus.onNotice(ACCESS_CHANGED, () => this.roles.clear());
  }

  async of({ workspaceId, actor: { userId, startedBy } }: Origin): Promise<Rights> {
    return {
      user: userId ? await this.roleOf(workspaceId, userId) : undefined,
      starter: startedBy ? await this.roleOf(workspaceId, startedBy) : undefined,
    };
  }

  /** Announces a change before its answer is sent. One that threw may have committed too. */
  async changedBy<Result>(change: Promise<Result>): Promise<Result> {
    try {
      return await change;
    } finally {
      this.roles.clear();
      this.bus.announce(ACCESS_CHANGED);
    }
  }

  private roleOf(workspaceId: string, userId: string): Promise<Role | undefined> {
    return this.roles.get(workspaceId + userId, () =>
      this.users.find(workspaceId, userId).then((user) => user?.role),
    );
  }
}
