import { randomUUID } from 'node:crypto';
import {
  type ChangeArgs,
  checkChange,
  type Definition,
  type DefinitionChange,
  type DefinitionKind,
  definitionVerb,
  getDefinition,
  STATUS_AFTER,
} from '@playbus/contracts';
import { isUuid } from '@playbus/event-store';
import { plainCredentials, readDefinitionText } from '@playbus/flow';
import { unlessRefused } from '../edge/errors';
import { refuseProblems } from '../edge/validation';
import type { Caller } from '../edge/route';
import type { Services } from '../edge/services';

/** Creates a definition or, given a `reference`, changes one, by the verb that the arguments come to. */
export async function save(
  services: Services,
  caller: Caller,
  kind: DefinitionKind,
  given: ChangeArgs,
): Promise<Definition> {
  const { source, reference } = given;
  const text =
    source === undefined
      ? undefined
      : unlessRefused(readDefinitionText(kind, source, services.settings.limits));
  // Before governance, which logs what it is asked about.
  refuseProblems(plainCredentials(text?.fields ?? given.fields ?? {}));
  // A proposal is called by the name among its fields.
  const name = reference === undefined ? text?.fields.name : undefined;
  const args = name === undefined ? given : { ...given, fields: { name } };
  const change = changeOf(args);
  const { workspaceId, actor, requestKey: key = randomUUID() } = caller;
  // An agent's change becomes a proposal, and an id tells its approver nothing.
  const named =
    actor.agentId && reference && isUuid(reference)
      ? {
          ...args,
          name: (await services.ask(getDefinition, { workspaceId, kind, reference })).name,
        }
      : args;
  return services.perform(caller, definitionVerb(kind, change), args, named, {
    precheck: () => services.ask(checkChange, { workspaceId, actor, key, args, kind, change }),
  });
}

function changeOf({ reference, fields = {} }: ChangeArgs): DefinitionChange {
  if (reference === undefined) return 'create';
  const switches = Object.keys(STATUS_AFTER) as (keyof typeof STATUS_AFTER)[];
  const switched = switches.find((change) => STATUS_AFTER[change] === fields.status);
  return switched && Object.keys(fields).length === 1 ? switched : 'update';
}
