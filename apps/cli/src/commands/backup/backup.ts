import type { Command } from 'commander';
import { print, printJson } from '../../output/print';
import { type Restored, restoreBackup, type RestoreOptions } from './restore-backup';
import { type Backup, type BackupOptions, takeBackup } from './take-backup';

type Shown<Options> = Options & { json?: boolean };

/** A signal stops the work in a way that lets it clear up after itself. */
async function interruptible<Result>(
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const stopping = new AbortController();
  for (const name of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.on(name, () => stopping.abort());
  return work(stopping.signal).catch((cause: unknown) => {
    throw stopping.signal.aborted ? new Error('Interrupted.', { cause }) : cause;
  });
}

function showBackup({ file, bytes, source, secretKey }: Backup): void {
  print(`Backed up ${source} to ${file} (${bytes.toLocaleString('en')} bytes).`);
  print(`It does not hold the secret key, which is in ${secretKey}.`);
  print('A restore needs that key: keep a copy, apart from the backup.');
}

function showRestored({ file, data, external, keys }: Restored, { lostKey }: RestoreOptions): void {
  print(`Restored ${file} into ${external ? 'the database at PLAYBUS_DATABASE_URL' : data}.`);
  if (lostKey) print('Its secrets and secure variables are lost. Set each secret again.');
  else if (!keys.includes('secret-key'))
    print('Start it with that secret key as PLAYBUS_SECRET_KEY.');
  if (data && !keys.includes('admin-key'))
    print(
      'API keys work as before. The admin key will be a new one, unless you set PLAYBUS_ADMIN_KEY.',
    );
  if (external) print('If NATS is your own, delete its JetStream data before the start.');
  if (data) print(`Once the original has stopped: playbus up --data ${data}`);
}

export function addBackupCommands(program: Command): void {
  program
    .command('backup')
    .description('write all the data to one file, while Playbus runs or not')
    .argument('<file>', 'the file to write; an earlier backup there is replaced')
    .option('--data <folder>', 'the data folder, unless PLAYBUS_DATABASE_URL is set')
    .option('--keys <folder>', "also copy the data folder's keys there; the file holds none")
    .action(async (file: string, options: Shown<BackupOptions>) => {
      const backup = await interruptible((signal) => takeBackup(file, options, signal));
      if (options.json) printJson(backup);
      else showBackup(backup);
    });
  program
    .command('restore')
    .description(
      'load a backup into an empty folder, or the empty database at PLAYBUS_DATABASE_URL',
    )
    .argument('<file>', 'a file that "playbus backup" wrote')
    .option('--data <folder>', 'the empty data folder to fill')
    .option('--keys <folder>', 'where secret-key and admin-key are (default: PLAYBUS_SECRET_KEY)')
    .option('--lost-key', 'restore without the secret key, and give up the secrets')
    .action(async (file: string, options: Shown<RestoreOptions>) => {
      const restored = await interruptible((signal) => restoreBackup(file, options, signal));
      if (options.json) printJson(restored);
      else showRestored(restored, options);
    });
}
