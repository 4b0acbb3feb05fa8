import { mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { parseJson, stringifyJson } from '@playbus/contracts';
import { markOf, runningProcess, writePrivateFile } from '@playbus/local-servers';

export const DEFAULT_DATA_FOLDER = '.playbus';

interface LocalServer {
  url: string;
  key: string;
}

type FoundServer = LocalServer & { folder: string };

/** One file for each `playbus up` of this user, holding the path of its data folder. */
function registry(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'playbus');
}

function orNothing<Result>(attempt: () => Result): Result | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** A record left by a killed server is ignored: its key would go to whoever has the port now. */
function serverIn(folder: string): FoundServer | undefined {
  return orNothing(() => {
    const record = parseJson(readFileSync(join(folder, 'server.json'), 'utf8'));
    const { url, key, mark } = record as unknown as LocalServer & { mark: string };
    return runningProcess(mark, folder) ? { url, key, folder } : undefined;
  });
}

function registered(): { entry: string; folder: string }[] {
  return (orNothing(() => readdirSync(registry())) ?? []).flatMap((name) => {
    const entry = join(registry(), name);
    const folder = orNothing(() => readFileSync(entry, 'utf8'));
    return folder && /^\d+$/.test(name) ? [{ entry, folder }] : [];
  });
}

/** Lets the CLI find this server, until the returned function is called. */
export function recordLocalServer(folder: string, server: LocalServer): () => void {
  const record = join(folder, 'server.json');
  const entry = join(registry(), String(process.pid));
  // Without a home that can be written to, the CLI still finds the server by its data folder.
  const stale = registered().filter((other) => !serverIn(other.folder));
  for (const other of stale) orNothing(() => rmSync(other.entry));
  writePrivateFile(record, stringifyJson({ ...server, mark: markOf(process.pid, folder) }));
  orNothing(() => {
    mkdirSync(registry(), { recursive: true, mode: 0o700 });
    writePrivateFile(entry, folder);
  });
  return () => {
    for (const file of [record, entry]) orNothing(() => rmSync(file));
  };
}

/**
 * The `playbus up` that runs on `dataFolder`; by default the one on `.playbus` here, else this
 * user's only one. Throws rather than guess between several.
 */
export function findLocalServer(dataFolder?: string): FoundServer | undefined {
  const named = serverIn(resolve(dataFolder ?? DEFAULT_DATA_FOLDER));
  if (named || dataFolder !== undefined) return named;
  const folders = [...new Set(registered().map(({ folder }) => folder))].filter(serverIn);
  if (folders.length > 1) {
    throw new Error(
      `Several servers are running, on ${folders.join(' and ')}. Choose one with --data.`,
    );
  }
  return folders.map(serverIn)[0];
}
