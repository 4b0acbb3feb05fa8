import type { Bus } from '@playbus/bus';
import type { Limits, NewPolicyRule, SimulationMocks, User } from '@playbus/contracts';
import type { Agenda } from '../time/agenda';
import type { Feed } from '../time/feed';
import type { Pace } from '../time/pace';

/** What the versions in one simulation share. Users and rules are today's. */
export interface Setting {
  bus: Bus;
  workspaceId: string;
  limits: Limits;
  since: string;
  until: string;
  agenda: Agenda;
  feed: Feed;
  pace: Pace;
  rules: NewPolicyRule[];
  /** By id, handle or email, in any letter case. */
  findUser(reference: string | undefined): User | undefined;
  mocks: SimulationMocks;
}

export function userFinder(users: User[]): Setting['findUser'] {
  const byName = new Map<string | undefined, User>();
  for (const user of users)
    for (const name of [user.id, user.handle, user.email ?? user.id])
      byName.set(name.normalize().toLowerCase(), user);
  return (reference) => byName.get(reference) ?? byName.get(reference?.normalize().toLowerCase());
}
