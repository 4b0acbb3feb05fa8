import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import react from '@vitejs/plugin-react';
import { defineConfig } from 'vite';

const root = join(import.meta.dirname, '../..');
/** @type {Record<string, [string]>} */
const paths = JSON.parse(readFileSync(join(root, 'tsconfig.base.json'), 'utf8')).compilerOptions
  .paths;

export default defineConfig({
  root: import.meta.dirname,
  cacheDir: join(root, 'node_modules/.cache/vite'),
  plugins: [react()],
  resolve: {
    alias: Object.fromEntries(
      Object.entries(paths).map(([name, [file]]) => [name, join(root, file)]),
    ),
  },
  server: { proxy: { '/api': process.env.PLAYBUS_URL ?? 'http://127.0.0.1:4780' } },
  build: {
    license: { fileName: 'THIRD-PARTY-LICENSES.txt' },
    assetsInlineLimit: 0,
    reportCompressedSize: false,
    chunkSizeWarningLimit: 1500,
    rolldownOptions: {
      // React Flow's "use no memo" is meant for the React compiler, and means nothing in a bundle.
      onLog: (level, log, print) =>
        log.code === 'MODULE_LEVEL_DIRECTIVE' ? undefined : print(level, log),
    },
  },
});
