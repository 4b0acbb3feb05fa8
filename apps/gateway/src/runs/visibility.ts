import type { InWorkspace, Principal, Visibility } from '@playbus/contracts';

/** The runs that a caller may see: an admin, all of the workspace's; others, no one else's personal ones. */
export function seenBy({ workspaceId, role, actor }: Principal): InWorkspace & Visibility {
  const memberId = role === 'member' ? actor.userId : undefined;
  return { workspaceId, visibleTo: role === 'admin' ? undefined : actor.userId, memberId };
}
