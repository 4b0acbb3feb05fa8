import { randomUUID } from 'node:crypto';
import {
  type ChangeArgs,
  checkChange,
  type Definition,
  type DefinitionChange,
  type DefinitionKind,
  definitionVerb,
  STATUS_AFTER,
} from '@playbus/contracts';
import { plainCredentials } from '@playbus/flow';
import { refuseProblems } from '../edge/validation';
import type { Caller } from '../edge/route';
import type { Services } from '../edge/services';

/** Creates a definition or, given a `reference`, changes one, by the verb that the arguments come to. */
export function save(
  services: Services,
  caller: Caller,
  kind: DefinitionKind,
  args: ChangeArgs,
): Promise<Definition> {
  // Before governance, which logs what it is asked about.
  refuseProblems(plainCredentials(args.fields ?? {}));
  const change = changeOf(args);
  const { workspaceId, actor, requestKey: key = randomUUID() } = caller;
  return services.perform(caller, definitionVerb(kind, change), args, args, () =>
    services.ask(checkChange, { workspaceId, actor, key, args, kind, change }),
  );
}

function changeOf({ reference, fields = {} }: ChangeArgs): DefinitionChange {
  if (reference === undefined) return 'create';
  const switches = Object.keys(STATUS_AFTER) as (keyof typeof STATUS_AFTER)[];
  const switched = switches.find((change) => STATUS_AFTER[change] === fields.status);
  return switched && Object.keys(fields).length === 1 ? switched : 'update';
}
