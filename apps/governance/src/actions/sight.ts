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
  ) {}

  sees(action: ActionState): boolean {
    const theirs = [actingUser(action), action.ownerId, ...(action.filing?.approverIds ?? [])];
    return (
      theirs.includes(this.userId) || hasRole(this.role, action.personal ? 'admin' : 'developer')
    );
  }

  /** The same as SQL, for the table `alias`. `theirs` tests for the viewer's own rows. */
  where(alias: string, theirs: string): string {
    if (this.role === 'admin') return `(TRUE OR ${theirs})`;
    return this.role === 'developer' ? `(NOT ${alias}.personal OR ${theirs})` : `(${theirs})`;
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
    const role = viewer.actor.kind === 'run' && lesser === 'admin' ? 'developer' : lesser;
    return new Sight(actingUser(viewer) ?? '', role);
  }
}
