import { Injectable } from '@nestjs/common';
import type { Intent } from '@playbus/contracts';
import { type Denial, findParties, type Parties as Found, partiesNamed } from '@playbus/policy';
import { Users } from '../users/users';

export type PartiesOf = Found;

/** Finds the users whom an action names. */
@Injectable()
export class Parties {
  constructor(private readonly users: Users) {}

  async of(intent: Intent): Promise<PartiesOf | Denial> {
    const names = partiesNamed(intent);
    const all = [names.owner, ...names.approvers].concat(names.notified ?? []);
    const found = await Promise.all(all.map((name) => this.users.find(intent.workspaceId, name)));
    return findParties(names, (name) => found[all.indexOf(name)] ?? undefined);
  }
}
