import { createReadStream, statSync } from 'node:fs';
import { counted, type ImportReport } from '@playbus/contracts';
import type { Command } from 'commander';
import { print } from '../../output/print';
import { Progress } from '../../output/progress';
import { styled } from '../../output/text';
import { serverCommand } from '../server-command';

const MEGABYTE = 1024 * 1024;

export function addImportCommands(program: Command): void {
  serverCommand(
    program
      .command('import')
      .description('import past events and entities; nothing fires')
      .argument('<file>', 'JSON Lines; - is standard input'),
    async ({ client, options, answer }, path: string) => {
      const progress = new Progress(options.json);
      const report = await client.imports
        .run(open(path, progress), ({ lines, imported, duplicates, rejected }) =>
          progress.show(`Importing: ${imported + duplicates + rejected} of ${lines} lines`),
        )
        .finally(() => progress.clear());
      answer(report, () => show(report, path));
      if (report.rejected > 0) process.exitCode = 1;
    },
  );
}

function open(path: string, progress: Progress): ReadableStream<Uint8Array> {
  const stats = path === '-' ? undefined : statSync(path, { throwIfNoEntry: false });
  if (path !== '-' && (!stats || stats.isDirectory()))
    throw new Error(`There is no file "${path}".`);
  const whole = stats?.size ? ` of ${Math.ceil(stats.size / MEGABYTE)}` : '';
  async function* chunks(): AsyncGenerator<Buffer> {
    let sent = 0;
    for await (const chunk of stats ? createReadStream(path) : process.stdin) {
      sent += (chunk as Buffer).length;
      progress.show(`Sending: ${Math.ceil(sent / MEGABYTE)}${whole} MB`);
      yield chunk;
    }
  }
  return ReadableStream.from(chunks());
}

function show({ imported, duplicates, rejected, problems }: ImportReport, path: string): void {
  const place = path === '-' ? 'line ' : `${path}:`;
  for (const { line, message } of problems)
    print(`${place}${line}  `, styled('red', 'error'), `  ${message}`);
  if (rejected > problems.length) print(`… and ${rejected - problems.length} more.`);
  print(
    `Imported ${counted(imported, 'line')}.`,
    duplicates > 0 ? ` Already in the log: ${duplicates}.` : '',
    rejected > 0 ? ` Rejected: ${rejected}. Mend them and import the whole file again.` : '',
  );
}
