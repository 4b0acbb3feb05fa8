import { maySee, type Principal, type TopicChange } from '@playbus/contracts';
import { hasRole } from '@playbus/policy';
import { seenBy } from '../runs/visibility';

const FOR_ADMINS = /^(keys|publishers|workspaces|webhook_\w+|accepted_deliveries|forwards)$/;
const FOR_DEVELOPERS = /^(secrets|rules|simulations)$/;

/** The topics that a reader is told of. */
export function topicsFor(reader: Principal, changes: TopicChange[]): string[] {
  const { visibleTo } = seenBy(reader);
  const shown = changes.filter(({ topic, privateTo }) => {
    const least = FOR_ADMINS.test(topic)
      ? 'admin'
      : FOR_DEVELOPERS.test(topic)
        ? 'developer'
        : 'member';
    return hasRole(reader.role, least) && maySee(visibleTo, privateTo);
  });
  return [...new Set(shown.map(({ topic }) => topic))];
}
