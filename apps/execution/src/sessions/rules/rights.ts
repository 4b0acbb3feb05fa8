import { Refusal, type User } from '@playbus/contracts';
import type { Standing } from './state';

type Asker = Pick<User, 'id' | 'handle' | 'email' | 'role'>;

/** Closing a session ends its run, so it is for those who may cancel that. */
export function checkCloser(sessionUserId: string, { id, role }: Asker): Refusal | undefined {
  if (id === sessionUserId || role !== 'member') return undefined;
  const message = "Only the session's user, a developer or an admin can close it.";
  return new Refusal('forbidden', 'not_your_session', message);
}

/** A person's grade stands against every other and opens gates, so it is decided as a proposal is. */
export function checkGrader(
  sessionUserId: string,
  stages: Pick<Standing['plan']['stages'][number], 'gate'>[],
  { id, handle, email, role }: Asker,
): Refusal | undefined {
  const names = [id, handle, email].map((name) => name?.normalize().toLowerCase());
  const isApprover = stages
    .flatMap(({ gate }) => gate?.approvers ?? [])
    .some((approver) => names.includes(approver.normalize().toLowerCase()));
  if (id === sessionUserId || role === 'admin' || isApprover) return undefined;
  const message =
    "Only the session's user, an approver of one of its gates or an admin can grade it.";
  return new Refusal('forbidden', 'not_your_session', message);
}
