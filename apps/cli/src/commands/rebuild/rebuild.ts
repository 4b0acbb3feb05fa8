import { setTimeout as sleep } from 'node:timers/promises';
import { counted, type Rebuild, SERVICE_NAMES, type ServiceName } from '@playbus/contracts';
import { Argument, type Command } from 'commander';
import { print, printTable, warn } from '../../output/print';
import { FIRST_POLL_MS, longerPause } from '../polling';
import { type Invocation, serverCommand } from '../server-command';

type Options = { dryRun?: boolean };

export function addRebuildCommands(program: Command): void {
  serverCommand(
    program
      .command('rebuild')
      .description("compute the services' tables afresh from the log, while they work on")
      .addArgument(new Argument('[service]', 'only this one').choices(SERVICE_NAMES))
      .option('--dry-run', 'only compare, and fail if a table differs from the log'),
    async (invocation: Invocation<Options>, only?: ServiceName) => {
      const rebuilds: Rebuild[] = [];
      for (const service of only ? [only] : SERVICE_NAMES)
        rebuilds.push(await rebuildOne(invocation, service));
      const wrong = rebuilds
        .flatMap(({ tables }) => tables)
        .reduce((sum, { missing, different, extra }) => sum + missing + different + extra, 0);
      const { dryRun } = invocation.options;
      invocation.answer({ rebuilds }, () => show(rebuilds, wrong, dryRun));
      if (dryRun && wrong > 0) process.exitCode = 1;
    },
  );
}

async function rebuildOne(
  { client, options }: Invocation<Options>,
  service: ServiceName,
): Promise<Rebuild> {
  let rebuild = await client.rebuild.start(service, { dryRun: options.dryRun });
  let shown = 0;
  for (let pause = FIRST_POLL_MS; rebuild.status === 'running'; pause = longerPause(pause)) {
    await sleep(pause);
    rebuild = await client.rebuild.get(service);
    const tenths = Math.floor(rebuild.progress * 10);
    if (tenths > shown && tenths < 10 && !options.json)
      warn(`${service}: ${tenths * 10}% of the log`);
    shown = tenths;
  }
  if (rebuild.error) throw new Error(`The rebuild of ${service} failed: ${rebuild.error}`);
  return rebuild;
}

function show(rebuilds: Rebuild[], wrong: number, dryRun?: boolean): void {
  const tables = rebuilds.flatMap(({ service, tables }) =>
    tables.map((table) => ({ ...table, service })),
  );
  printTable(tables, {
    table: ({ service, table }) => `${service}.${table}`,
    rows: ({ rows }) => String(rows),
    missing: ({ missing }) => String(missing),
    different: ({ different }) => String(different),
    extra: ({ extra }) => String(extra),
  });
  print();
  if (wrong === 0) print('Every table agrees with the log.');
  else if (dryRun)
    print(`Found ${counted(wrong, 'wrong row')}. Run "playbus rebuild" to mend them.`);
  else print(`Mended ${counted(wrong, 'row')}.`);
}
