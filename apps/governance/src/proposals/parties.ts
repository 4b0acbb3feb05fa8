import { Injectable } from '@nestjs/common';
import type { Intent } from '@playbus/contracts';
import { type Denial, findParties, type Parties, partiesNamed } from '@playbus/policy';
import { Users } from '../users/users';

/** Finds the users whom an action names. */
@Injectable()
export class PartyFinder {
  constructor(private readonly users: Users) {}

  async of(intent: Intent): Promise<Parties | Denial> {
    const names = partiesNamed(intent);
    const all = [names.owner, ...names.approvers].concat(names.notified ?? []);
    const found = await Promise.all(all.map((name) => this.users.find(intent.workspaceId, name)));
    return findParties(names, (name) => found[all.indexOf(name)] ?? undefined);
  }
}
