// The commands about what starts a playbook: its buttons and its workers.
import { type Button, type Definition, type Worker, WORKER_MODES } from '@playbus/contracts';
import { type Command, Option } from 'commander';
import { print, printTable } from '../../output/print';
import { listCommand, type Reader } from '../list-command';
import { type Invocation, serverCommand } from '../server-command';

export function addButtons(group: Command): void {
  listCommand<Button, { kind?: string; surface?: string }>(
    group
      .command('buttons')
      .description('list the buttons that start playbooks and automations')
      .option('--kind <kind>', 'only those for this kind of entity')
      .option('--surface <surface>', 'only those for this place'),
    {
      plural: 'buttons',
      reader:
        ({ client, options: { kind, surface } }): Reader<Button> =>
        (paging) =>
          client.buttons.list({ profileSlug: kind, surface, ...paging }),
      columns: {
        label: ({ label }) => label,
        starts: ({ name }) => name,
        kind: ({ profileSlug }) => profileSlug ?? '',
        surfaces: ({ surfaces }) => surfaces.join(', '),
        params: ({ params }) => params.map(({ name }) => name).join(', '),
      },
    },
  );
}

export function addWorkers(playbook: Command): void {
  const group = playbook.command('worker').description("turn a playbook's workers on and off");

  serverCommand(
    group
      .command('enable <name|id> <key>')
      .description('turn on created, enters_status:<status>, count:<status> or schedule:<cron>')
      .addOption(new Option('--mode <mode>', 'ask first, or just run').choices(WORKER_MODES)),
    async (
      { client, options: { mode }, answer }: Invocation<Partial<Pick<Worker, 'mode'>>>,
      reference: string,
      key: string,
    ) => answer(await client.playbooks.enableWorker(reference, key, mode), printWorkers),
  );

  serverCommand(
    group.command('disable <name|id> <key>').description('turn one off'),
    async ({ client, answer }, reference: string, key: string) =>
      answer(await client.playbooks.disableWorker(reference, key), printWorkers),
  );
}

function printWorkers({ name, status, startedBy }: Definition): void {
  const workers = startedBy.flatMap((one) => (one.type !== 'manual' && one.worker) || []);
  printTable(workers, {
    worker: ({ key }) => key,
    state: ({ enabled }) => (enabled ? 'on' : 'off'),
    mode: ({ mode }) => mode,
  });
  if (status !== 'active') print(`The status of "${name}" is ${status}, so none of them fires.`);
}
