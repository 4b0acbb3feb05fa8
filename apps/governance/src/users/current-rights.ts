import { Injectable } from '@nestjs/common';
import { Bus } from '@playbus/bus';
import { ACCESS_CHANGED, type Origin } from '@playbus/contracts';
import { type Rights, rightsOf } from '@playbus/policy';
import { LoadCache } from '@playbus/service';
import type { UserRow } from './user.table';
import { Users } from './users';

/** How long a replica that missed the announcement of a change goes on without knowing of it. */
const TRUST_MS = 5000;

/** Users, kept in memory because every action asks for them. */
@Injectable()
export class CurrentRights {
  private readonly known = new LoadCache<UserRow | undefined>({
    max: 100_000,
    ttl: TRUST_MS,
  });

  constructor(
    private readonly users: Users,
    private readonly bus: Bus,
  ) {
    bus.onNotice(ACCESS_CHANGED, () => this.known.clear());
  }

  async of({ workspaceId, actor: { userId, startedBy } }: Origin): Promise<Rights> {
    return rightsOf(
      userId ? await this.userOf(workspaceId, userId) : undefined,
      startedBy ? await this.userOf(workspaceId, startedBy) : undefined,
    );
  }

  /** Announces a change before its answer is sent. One that threw may have committed too. */
  async changedBy<Result>(change: Promise<Result>): Promise<Result> {
    try {
      return await change;
    } finally {
      this.known.clear();
      this.bus.announce(ACCESS_CHANGED);
    }
  }

  private userOf(workspaceId: string, userId: string): Promise<UserRow | undefined> {
    return this.known.get(workspaceId + userId, () =>
      this.users.find(workspaceId, userId).then((user) => user ?? undefined),
    );
  }
}
