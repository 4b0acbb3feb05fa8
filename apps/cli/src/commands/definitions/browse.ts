import type { DefinitionRoutes, PlaybusClient } from '@playbus/client';
import {
  type Definition,
  DEFINITION_STATUSES,
  type DefinitionStatus,
  type RunnableKind,
} from '@playbus/contracts';
import { type Command, Option } from 'commander';
import { clip, status } from '../../output/format';
import { listCommand, type Reader } from '../list-command';
import { serverCommand } from '../server-command';
import { printDefinition } from './describe';
import { describeTrigger } from './describe-trigger';

/** Adds `list` and `describe`, which are the same for automations and playbooks. */
export function addBrowsing(group: Command, kind: RunnableKind): void {
  const plural = `${kind}s` as const;
  const routes = (client: PlaybusClient): DefinitionRoutes => client[plural];

  listCommand<Definition, { status?: DefinitionStatus }>(
    group
      .command('list')
      .description(`list ${plural}`)
      .addOption(new Option('--status <status>', 'only these').choices(DEFINITION_STATUSES)),
    {
      plural,
      reader:
        ({ client, options }): Reader<Definition> =>
        (paging) =>
          routes(client).list({ status: options.status, ...paging }),
      columns: {
        name: ({ name }) => name,
        status: (definition) => status(definition.status),
        version: ({ version }) => String(version),
        trigger: ({ startedBy }) => clip(startedBy.map(describeTrigger).join(', '), 40),
        id: ({ id }) => id,
      },
    },
  );

  serverCommand(
    group.command('describe <name|id>').description('show its trigger, steps and problems'),
    async ({ client, answer }, reference: string) =>
      answer(await routes(client).get(reference), printDefinition),
  );
}
