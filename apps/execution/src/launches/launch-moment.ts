import type { Moment } from '@playbus/answers';
import type { Bus } from '@playbus/bus';
import { type Actor, findUser, Refusal } from '@playbus/contracts';
import type { Runnable } from '@playbus/flow';

const NEED_ZONE = ['date', 'datetime', 'document'];

/** A starting value such as "tomorrow" is read in the zone of the run's starter, else its owner. */
export async function launchMoment(
  bus: Bus,
  { workspaceId, header }: { workspaceId: string; header: { actor: Actor } },
  { inputs }: Runnable,
): Promise<Moment> {
  const user = header.actor.startedBy ?? header.actor.userId;
  const found =
    user && inputs.some(({ type }) => NEED_ZONE.includes(type))
      ? await bus.ask(findUser, { workspaceId, user })
      : undefined;
  return { now: Date.now(), timezone: !found || found instanceof Refusal ? 'UTC' : found.timezone };
}
