import { Injectable } from '@nestjs/common';
import type { Role, Viewer } from '@playbus/contracts';
import { hasRole } from '@playbus/policy';
import { CurrentRights } from '../users/current-rights';
import { actingUser, type ActionState } from './action';

/**
 * Everyone sees what is theirs. A developer also sees the rest of the workspace's actions and
 * proposals, except the personal ones, which only an admin does.
 */
export class Sight {
  constructor(
    readonly userId: string,
    readonly role: Role,
    /** What it sees is shown to others, so it gets nothing personal, not even its user's. */
    private readonly shared: boolean,
  ) {}

  sees(action: ActionState): boolean {
    if (this.shared && action.personal) return false;
    const theirs = [actingUser(action), action.ownerId, ...(action.filing?.approverIds ?? [])];
    return (
      theirs.includes(this.userId) || hasRole(this.role, action.personal ? 'admin' : 'developer')
    );
  }

  /** The same as SQL, for the table `alias`. `theirs` tests for the viewer's own rows. */
  where(alias: string, theirs: string): string {
    const open = `NOT ${alias}.personal`;
    const others = { admin: 'TRUE', developer: open, member: 'FALSE' }[this.role];
    return `(${this.shared ? open : 'TRUE'} AND (${others} OR ${theirs}))`;
  }
}

@Injectable()
export class Sights {
  constructor(private readonly rights: CurrentRights) {}

  /**
   * A run sees with the lesser of its owner's and its starter's rights. What a run reads shows in
   * its steps, so it is never given other people's personal actions.
   */
  async of(viewer: Viewer): Promise<Sight> {
    const { user = 'member', starter = user } = await this.rights.of(viewer);
    const lesser = hasRole(user, starter) ? starter : user;
    const isRun = viewer.actor.kind === 'run';
    const role = isRun && lesser === 'admin' ? 'developer' : lesser;
    return new Sight(actingUser(viewer) ?? '', role, isRun && !viewer.actor.privateTo);
  }
}
