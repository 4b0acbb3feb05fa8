import { existsSync, mkdirSync, chmodSync, readdirSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, isAbsolute, join, resolve } from 'node:path';
import type { Account } from '../processes/launch';
import type { Notify } from '../processes/server';
import { unpackWithApt } from './apt';
import { run } from './run';

interface Wanted {
  title: string;
  program: string;
  /** The setting that names an existing server instead. */
  setting: string;
  /** Where packages put it, off PATH. A segment may end in `*`. */
  folders: string[];
  accepts(major: number, minor: number): boolean;
  packages: { apt: string; brew: string; dnf: string };
  /** Who must be able to run it. */
  account?: Account;
}

export interface Binary {
  program: string;
  environment: Record<string, string>;
}

/** Root's is outside its home, which the account that runs PostgreSQL cannot enter. */
function cacheFolder(): string {
  const { PLAYBUS_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  if (PLAYBUS_CACHE_DIR) return resolve(PLAYBUS_CACHE_DIR);
  if (process.getuid?.() === 0) return '/var/cache/playbus';
  return join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'playbus');
}

/** The paths that fit a pattern, the highest version first. */
function expand(root: string, pattern: string): string[] {
  const within = (folder: string, segment: string): string[] => {
    if (!segment.endsWith('*')) return [join(folder, segment)];
    return (existsSync(folder) ? readdirSync(folder) : [])
      .filter((name) => name.startsWith(segment.slice(0, -1)))
      .sort((left, right) => right.localeCompare(left, 'en', { numeric: true }))
      .map((name) => join(folder, name));
  };
  return pattern
    .split('/')
    .reduce((paths, segment) => paths.flatMap((path) => within(path, segment)), [root]);
}

function onPath(program: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter((folder) => isAbsolute(folder));
  return folders.map((folder) => join(folder, program)).filter((path) => existsSync(path));
}

function candidates({ program, folders }: Wanted, cache: string): Binary[] {
  const under = (root: string): string[] =>
    folders.flatMap((folder) => expand(root, `${folder}/${program}`));
  const installed = [...onPath(program), ...under('/')];
  const unpacked = expand(cache, `${program}*`).flatMap((root) => {
    const libraries = [...expand(root, 'usr/lib/*'), ...expand(root, 'lib/*')].join(delimiter);
    return under(root).map((path) => ({
      program: path,
      environment: { LD_LIBRARY_PATH: libraries },
    }));
  });
  return [...installed.map((path) => ({ program: path, environment: {} })), ...unpacked]
    .filter((binary) => existsSync(binary.program))
    .map((binary) => ({ ...binary, program: realpathSync(binary.program) }));
}

async function find(wanted: Wanted, cache: string): Promise<Binary | undefined> {
  for (const binary of candidates(wanted, cache)) {
    const options = { cwd: '/', env: binary.environment, ...wanted.account };
    const answer = await run(binary.program, ['--version'], options).catch(() => '');
    const [, major, minor] = /(\d+)(?:\.(\d+))?/.exec(answer) ?? [];
    if (major && wanted.accepts(Number(major), Number(minor ?? 0))) return binary;
  }
  return undefined;
}

function installCommand({ packages }: Wanted): string {
  if (process.platform === 'darwin') return `brew install ${packages.brew}`;
  if (onPath('dnf').length > 0) return `sudo dnf install ${packages.dnf}`;
  return `sudo apt-get install ${packages.apt}`;
}

async function obtain(wanted: Wanted, cache: string, notify: Notify): Promise<void> {
  const { program, packages } = wanted;
  if (process.platform === 'darwin') {
    notify(`Installing ${packages.brew} with Homebrew.`);
    await run('brew', ['install', packages.brew]);
    return;
  }
  if (onPath('apt-get').length === 0) throw new Error('there is no apt-get to fetch it with');
  notify(`Downloading ${packages.apt} with apt into ${cache}. This happens once.`);
  // Whatever the umask: another account may have to run what is in it.
  if (mkdirSync(cache, { recursive: true })) chmodSync(cache, 0o755);
  await unpackWithApt([packages.apt], join(cache, `${program}_${packages.apt}`));
}

/** An installed binary, else one from the package manager, else an error that says what to do. */
export async function findOrObtain(wanted: Wanted, notify: Notify): Promise<Binary> {
  const cache = cacheFolder();
  const present = await find(wanted, cache);
  if (present) return present;
  const failure = await obtain(wanted, cache, notify).then(
    () => `the packaged one is too old, or cannot be run from ${cache}`,
    (error: Error) => error.message,
  );
  const obtained = await find(wanted, cache);
  if (obtained) return obtained;
  throw new Error(
    `${wanted.title} is needed (${failure}). Run "${installCommand(wanted)}", or set ${wanted.setting}.`,
  );
}
