// Usage: node tools/build-console.mjs <folder>. Builds the console, unless the last build still fits.
import { createHash } from 'node:crypto';
import {
  chmodSync,
  cpSync,
  existsSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { brotliCompressSync, constants, gzipSync } from 'node:zlib';

const root = join(import.meta.dirname, '..');
const outdir = resolve(process.argv[2] ?? join(root, 'dist/console'));
const stamp = join(outdir, '.sources');

/**
 * @param {string} folder
 * @returns {string[]}
 */
function filesIn(folder) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name))
    .sort();
}

const sources = createHash('sha256');
for (const file of [
  import.meta.filename,
  join(root, 'package-lock.json'),
  ...filesIn(join(root, 'apps/console')),
  ...filesIn(join(root, 'libs')),
]) {
  sources.update(file.slice(root.length)).update(readFileSync(file));
}
const digest = sources.digest('hex');

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== digest) {
  // Jest sets it to "test", which would give React's development build.
  process.env.NODE_ENV = 'production';
  const { build } = await import('vite');
  const draft = await mkdtemp(join(tmpdir(), 'playbus-console-'));
  try {
    await build({
      configFile: join(root, 'apps/console/vite.config.mjs'),
      configLoader: 'native',
      logLevel: 'warn',
      build: { outDir: draft, emptyOutDir: false },
    });
    for (const file of filesIn(join(draft, 'assets'))) {
      if (file.endsWith('.woff2')) continue;
      const bytes = readFileSync(file);
      const params = { [constants.BROTLI_PARAM_QUALITY]: 6 };
      writeFileSync(`${file}.br`, brotliCompressSync(bytes, { params }));
      // Browsers ask for Brotli only over HTTPS and from localhost.
      writeFileSync(`${file}.gz`, gzipSync(bytes));
    }
    rmSync(outdir, { recursive: true, force: true });
    cpSync(draft, outdir, { recursive: true });
    chmodSync(outdir, 0o755);
    writeFileSync(stamp, digest);
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
}
