// Installs the dependencies unless they are there, so that each npm script works on a fresh clone.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

const root = join(import.meta.dirname, '..');

/**
 * @param {string} folder
 * @returns {{ version?: string, dependencies?: object, devDependencies?: object }}
 */
function manifest(folder) {
  const file = join(root, folder, 'package.json');
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')) : {};
}

const { dependencies, devDependencies } = manifest('.');
const installed = Object.entries({ ...dependencies, ...devDependencies }).every(
  ([name, version]) => manifest(`node_modules/${name}`).version === version,
);

if (!installed) {
  // The flags undo what an outer `npm install --global` or `npm pack --dry-run` hands down.
  const here = ['--global=false', '--location=project', '--dry-run=false', `--prefix=${root}`];
  execFileSync('npm', ['install', '--include=dev', '--ignore-scripts', '--no-save', ...here], {
    cwd: root,
    // Standard output belongs to the outer command, such as `npm pack --json`.
    stdio: ['ignore', 2, 2],
  });
}
