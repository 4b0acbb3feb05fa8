import { eachItem, type PlaybusClient } from '@playbus/client';
import {
  type CapabilityVerbs,
  type Definition,
  isJsonObject,
  type Json,
  type JsonObject,
  ownValue,
  parseJsonOr,
  type VerbInfo,
} from '@playbus/contracts';
import type { Command } from 'commander';
import { clip } from '../../output/format';
import { type Columns, print, printJson, printProblems, printTable } from '../../output/print';
import { styled } from '../../output/text';
import { jsonObject, namedValues } from '../arguments';
import { listCommand, type Reader } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';

const VERB_COLUMNS: Columns<VerbInfo> = {
  verb: ({ name }) => name,
  state: ({ enabled }) => (enabled ? styled('green', 'enabled') : styled('dim', 'off')),
  does: ({ risk }) => (risk === 'read' ? 'reads' : styled('yellow', 'writes')),
  parameters: ({ parameters }) => clip(parameterNames(parameters).join(', '), 50),
  description: ({ description }) => clip(description, 60),
};

function parameterNames({ properties, required }: JsonObject): string[] {
  const names = Object.keys(isJsonObject(properties) ? properties : {});
  return names.map((name) =>
    Array.isArray(required) && required.includes(name) ? name : `${name}?`,
  );
}

function showVerbs({ name, server, verbs }: CapabilityVerbs): void {
  if (verbs.length > 0) printTable(verbs, VERB_COLUMNS);
  else print(server ? 'No tools have been imported from its server.' : 'It has no verbs.');
  if (server && verbs.some(({ risk }) => risk === 'read'))
    print(
      'A tool that reads runs without approval. To overrule its server, list it under "writes".',
    );
  if (!verbs.some(({ enabled }) => enabled))
    print(`Nothing is enabled. Enable it with: playbus capability enable "${name}"`);
}

export function addCapabilityCommands(program: Command): void {
  const group = program
    .command('capability')
    .description('manage the verbs that steps and agents use');

  serverCommand(
    group
      .command('add [key]')
      .description('install one from the catalogue; with no key, list the catalogue')
      .option('-p, --param <name=value>', 'a value that it needs, or its name', namedValues),
    add,
  );

  listCommand<Definition, unknown>(
    group.command('list').description('list the installed capabilities'),
    {
      plural: 'capabilities',
      reader:
        ({ client }): Reader<Definition> =>
        (paging) =>
          client.capabilities.list(paging),
      columns: {
        name: ({ name }) => name,
        source: ({ url }) => (url ? 'mcp' : 'http'),
        version: ({ version }) => `${version}`,
        description: ({ description }) => clip(typeof description === 'string' ? description : ''),
      },
    },
  );

  listCommand<VerbInfo, unknown>(
    group.command('verbs').description('list all verbs, built-in ones included'),
    {
      plural: 'verbs',
      reader:
        ({ client }): Reader<VerbInfo> =>
        (paging) =>
          client.capabilities.verbs(paging),
      columns: { capability: ({ capability }) => capability, ...VERB_COLUMNS },
    },
  );

  serverCommand(
    group
      .command('show <capability>')
      .description('show its verbs')
      .option('--import', 'first ask its MCP server for its tools'),
    async (
      { client: { capabilities }, options, answer }: Invocation<{ import?: boolean }>,
      name: string,
    ) =>
      answer(
        await (options.import ? capabilities.import(name) : capabilities.verbsOf(name)),
        showVerbs,
      ),
  );

  for (const change of ['enable', 'disable'] as const) {
    serverCommand(
      group
        .command(`${change} <capability> [verb...]`)
        .description(`${change} all of its verbs, or the named ones`),
      async ({ client, answer }, name: string, verbs: string[]) =>
        answer(
          await client.capabilities[change](name, verbs.length ? verbs : undefined),
          showVerbs,
        ),
    );
  }

  serverCommand(
    group
      .command('run <verb>')
      .description('use a verb once, and print its result')
      .option(
        '-p, --param <name=value>',
        "a parameter, read as the verb's type for it",
        namedValues,
      )
      .option('--input <json>', 'the parameters, as a JSON object', jsonObject),
    async (
      { client, options, answer }: Invocation<{ param?: JsonObject; input?: JsonObject }>,
      verb: string,
    ) => {
      const input = { ...options.input, ...(await typed(client, verb, options.param)) };
      answer(await client.capabilities.execute(verb, input), ({ result }) => printJson(result));
    },
  );
}

async function add(
  { client, options, answer }: Invocation<{ param?: JsonObject }>,
  key?: string,
): Promise<void> {
  if (key === undefined) {
    return answer(await client.capabilities.catalogue(), ({ catalogue }) => {
      printTable(catalogue, {
        key: (entry) => entry.key,
        needs: ({ params }) =>
          Object.keys(params)
            .map((name) => `--param ${name}=…`)
            .join(' '),
        description: ({ description }) => description,
      });
      print('To install one, run "playbus capability add <key>" with what it needs.');
      print('To add one of your own, write a file and run "playbus apply".');
    });
  }
  const { id, name, problems } = await client.capabilities.apply({
    templateKey: key,
    params: options.param ?? {},
  });
  if (!options.json) print(`Installed ${name}.`);
  answer(await client.capabilities.import(id), (capability) => {
    printProblems(problems);
    showVerbs(capability);
  });
}

/** A value stays text unless the verb takes no text there. */
async function typed(client: PlaybusClient, name: string, given?: JsonObject): Promise<JsonObject> {
  if (!given) return {};
  let schemas: JsonObject = {};
  for await (const verb of eachItem((paging) => client.capabilities.verbs({ ...paging, q: name })))
    if (verb.name === name && isJsonObject(verb.parameters.properties))
      schemas = verb.parameters.properties;
  // Of one that is not JSON, the server says what it must be.
  const read = (text: string, schema?: Json): Json =>
    takesText(schema) ? text : parseJsonOr(text, text);
  return Object.fromEntries(
    Object.entries(given).map(([key, text]) => [key, read(text as string, ownValue(schemas, key))]),
  );
}

function takesText(schema?: Json): boolean {
  if (!isJsonObject(schema)) return true;
  const { type = 'string', anyOf } = schema;
  return Array.isArray(anyOf) ? anyOf.some(takesText) : [type].flat().includes('string');
}
