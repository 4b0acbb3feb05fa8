import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { eachItem } from '@playbus/client';
import { counted, type ExportedFile } from '@playbus/contracts';
import type { Command } from 'commander';
import { print, warn } from '../output/print';
import { styled } from '../output/text';
import { definitionFilesIn } from './files/source-files';
import { type Invocation, serverCommand } from './server-command';

const FOLDERS = {
  constants: 'constants',
  template: 'templates',
  capability: 'capabilities',
  agent: 'agents',
  guideline: 'guidelines',
  playbook: 'playbooks',
  automation: 'automations',
};

export function addExportCommand(program: Command): void {
  serverCommand(
    program
      .command('export <dir>')
      .description('write each definition to a file that applies back'),
    exportTo,
  );
}

async function exportTo({ client, answer }: Invocation, folder: string): Promise<void> {
  const exported: ExportedFile[] = [];
  const pages = eachItem((paging) => client.page<ExportedFile>('/export', 'files', paging));
  for await (const file of pages) exported.push(file);
  mkdirSync(folder, { recursive: true });
  const written = new Set<string>();
  // Oldest first, so that a newcomer with a like name does not take over a file.
  const files = exported.reverse().map(({ kind, id, name, slug, format, source }) => {
    const stem = join(folder, FOLDERS[kind], fileStem(slug ?? name) || kind);
    const path = written.has(`${stem}.${format}`) ? `${stem}-${id}.${format}` : `${stem}.${format}`;
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, source);
    written.add(path);
    return { kind, id, name, path };
  });
  const others = definitionFilesIn(folder).filter((path) => !written.has(path));
  answer({ files, others }, () => {
    for (const { path } of files) print(path);
    print(`Exported ${counted(files.length, 'definition')}.`);
    for (const path of others)
      warn(styled('yellow', 'warning: '), `${path} is not from this export.`);
  });
}

/** Only letters, digits and hyphens, so that no name leads out of the folder. */
function fileStem(name: string): string {
  const words =
    name
      .normalize()
      .toLowerCase()
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
  return [...words.join('-')].slice(0, 50).join('');
}
