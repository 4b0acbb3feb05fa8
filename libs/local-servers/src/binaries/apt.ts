import { existsSync } from 'node:fs';
import { chmod, mkdir, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { run } from './run';

/** Libraries that serve only PostgreSQL's JIT compiler and Debian's own scripts: most of the bytes. */
const NOT_NEEDED = /llvm|clang|z3|perl/;

/** The package itself, the server that it stands for, and the libraries that this machine lacks. */
async function packagesFor(name: string, options: string[]): Promise<string[]> {
  const depends = await run('apt-cache', [...options, 'depends', name]);
  const server = /Depends: (postgresql-\d+)$/m.exec(depends)?.[1] ?? name;
  const simulate = ['--simulate', '--no-install-recommends', 'install', server];
  const plan = await run('apt-get', [...options, ...simulate]);
  // An upgrade reads "Inst name [old version] (…)", and is left out.
  const libraries = plan.match(/(?<=^Inst )lib\S+(?= \()/gm) ?? [];
  return [server, ...libraries.filter((library) => !NOT_NEEDED.test(library))];
}

async function download(names: string[], folder: string, options: string[]): Promise<void> {
  const packages = await Promise.all(names.map((name) => packagesFor(name, options)));
  await run('apt-get', [...options, 'download', ...new Set(packages.flat())], { cwd: folder });
}

/** For a machine whose package lists are missing or stale: only root could update those. */
async function fetchOwnLists(folder: string): Promise<string[]> {
  await mkdir(join(folder, 'lists', 'partial'), { recursive: true });
  await mkdir(join(folder, 'cache', 'archives', 'partial'), { recursive: true });
  const options = ['-o', `Dir::State::lists=${folder}/lists`, '-o', `Dir::Cache=${folder}/cache`];
  await run('apt-get', [...options, 'update']);
  return options;
}

/**
 * Unpacks Debian packages, checked by apt against the archive's signature, into `target`. It needs
 * no root and installs nothing. The folder appears whole or not at all.
 */
export async function unpackWithApt(names: string[], target: string): Promise<void> {
  await mkdir(dirname(target), { recursive: true });
  const work = await mkdtemp(join(dirname(target), '.download-'));
  try {
    await chmod(work, 0o755);
    await download(names, work, []).catch(async () =>
      download(names, work, await fetchOwnLists(work)),
    );
    const unpacked = join(work, 'unpacked');
    for (const file of await readdir(work)) {
      if (file.endsWith('.deb')) await run('dpkg', ['-x', join(work, file), unpacked]);
    }
    await rename(unpacked, target).catch((error: unknown) => {
      // Another start may have got there first.
      if (!existsSync(target)) throw error;
    });
  } finally {
    await rm(work, { recursive: true, force: true });
  }
}
