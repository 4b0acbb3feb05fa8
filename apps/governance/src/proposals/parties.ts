import { Injectable } from '@nestjs/common';
import { type Intent, type NewNotification, notifyUser } from '@playbus/contracts';
import type { Counted, Denial } from '@playbus/policy';
import { actingUser } from '../actions/action';
import { Users } from '../users/users';

type Party = Counted['owner'];

export interface PartiesOf extends Pick<Counted, 'owner' | 'notified'> {
  approvers: Party[];
}

/** Finds the users whom an action names. */
@Injectable()
export class Parties {
  constructor(private readonly users: Users) {}

  async of(intent: Intent): Promise<PartiesOf | Denial> {
    // A personal run's drafts go to its own user, whomever the step names. Its gates do not.
    const isUsersOwn = intent.guardrails?.scope === 'personal' && intent.risk !== 'gate';
    const terms = isUsersOwn ? undefined : intent.proposal;
    const approvers = terms?.approvers ?? [];
    // Whoever starts a run must not become the judge of a gate that names others.
    const owner = terms?.owner ?? (terms?.waits ? approvers[0] : undefined) ?? actingUser(intent);
    const names = [owner ?? '', ...approvers];
    const found = await Promise.all(names.map((name) => this.users.find(intent.workspaceId, name)));
    const missing = found.indexOf(null);
    if (missing >= 0) {
      const part = terms?.approvers?.includes(names[missing] ?? '') ? 'approver' : 'owner';
      const reason = `Its ${part} "${names[missing]}" is not a user of this workspace.`;
      return { decision: 'deny', code: `unknown_${part}`, reason };
    }
    const [first, ...rest] = found.filter((user) => user !== null);
    return { owner: first as Party, approvers: rest, notified: await this.notifiedBy(intent) };
  }

  private async notifiedBy({ workspaceId, verb, args, actor }: Intent): Promise<Party | undefined> {
    if (verb !== notifyUser.name) return undefined;
    const name = (args as NewNotification).user ?? actor.userId ?? '';
    return (await this.users.find(workspaceId, name)) ?? undefined;
  }
}
