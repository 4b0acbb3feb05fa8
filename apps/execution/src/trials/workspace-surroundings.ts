import type { Bus } from '@playbus/bus';
import {
  type Entity,
  type EntityQuery,
  findEntity,
  findExcluded,
  findUser,
  type Limits,
  listPolicyRules,
  queryEntities,
  readConstants,
  readTemplates,
  readVerbs,
  Refusal,
  type Viewer,
} from '@playbus/contracts';
import { derivedId } from '@playbus/event-store';
import type { Surroundings } from '@playbus/trials';
import { everyPage } from '../simulations/engine/every-page';

/** All of it only reads. */
export async function workspaceSurroundings(
  bus: Bus,
  { workspaceId, actor }: Viewer,
  limits: Limits,
): Promise<Surroundings> {
  const key = derivedId('dry-run');
  return {
    limits,
    now: Date.now(),
    user: await bus.expect(findUser, { workspaceId, user: actor.userId ?? '' }),
    agentId: actor.agentId,
    rules: await everyPage((page) => bus.expect(listPolicyRules, { workspaceId, ...page })),
    constants: (names) => bus.expect(readConstants, { workspaceId, names }),
    templates: (names) => bus.expect(readTemplates, { workspaceId, names }),
    verb: async (name) => (await bus.expect(readVerbs, { workspaceId, names: [name] }))[0],
    records: {
      async find(id: string): Promise<Entity | undefined> {
        const found = await bus.ask(findEntity, { workspaceId, id });
        return found instanceof Refusal ? undefined : found;
      },
      async query(args: EntityQuery): Promise<Entity[] | Refusal> {
        const found = await bus.ask(queryEntities, { workspaceId, actor, key, args });
        return found instanceof Refusal ? found : found.entities;
      },
      excluded: (kinds, recipients) => bus.expect(findExcluded, { workspaceId, kinds, recipients }),
    },
  };
}
