import type { InWorkspace, Visibility } from '@playbus/contracts';
import type { Caller } from '../edge/route';

/** The runs that a caller may see: an admin, all of the workspace's; others, no one else's personal ones. */
export function seenBy({ workspaceId, role, actor }: Caller): InWorkspace & Visibility {
  return { workspaceId, visibleTo: role === 'admin' ? undefined : actor.userId };
}
