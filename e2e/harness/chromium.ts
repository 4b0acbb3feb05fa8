import { existsSync, readdirSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { unpackWithApt } from '@playbus/local-servers';
import type { LaunchOptions } from 'playwright-core';
import { CHECKOUT } from './command';
import { oncePerRun } from './once-per-run';

/** The same engine with no window around it, which takes a fifth less work. */
const SHELL = 'chromium-headless-shell';
const PROGRAMS = [SHELL, 'chromium', 'chromium-browser', 'google-chrome'];
const MAC_CHROME = '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome';
const UNPACKED = join(CHECKOUT, 'node_modules', '.cache', SHELL);

async function unpack(): Promise<void> {
  try {
    await unpackWithApt([SHELL, 'chromium-common'], UNPACKED);
  } catch (cause) {
    throw new Error(
      `The browser tests need Chromium (${(cause as Error).message}). Install it, or set PLAYBUS_CHROMIUM to the path of Chrome or Chromium.`,
      { cause },
    );
  }
}

/** An installed Chromium, or else Debian's, which needs no root to unpack. */
export async function findChromium(): Promise<LaunchOptions> {
  const { PLAYBUS_CHROMIUM, PATH = '' } = process.env;
  const onPath = PROGRAMS.flatMap((name) =>
    PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const installed = PLAYBUS_CHROMIUM || [...onPath, MAC_CHROME].find((path) => existsSync(path));
  if (installed) return { executablePath: installed };
  if (!existsSync(UNPACKED)) await oncePerRun(SHELL, unpack);
  const libraries = readdirSync(UNPACKED, { recursive: true, withFileTypes: true })
    .filter(({ name }) => /\.so(\.|$)/.test(name))
    .map(({ parentPath }) => parentPath);
  return {
    executablePath: join(UNPACKED, 'usr', 'lib', 'chromium', SHELL),
    env: { ...process.env, LD_LIBRARY_PATH: [...new Set(libraries)].join(delimiter) },
  };
}
