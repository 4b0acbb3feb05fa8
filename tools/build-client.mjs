// Usage: node tools/build-client.mjs <folder>. Builds `playbus/client` and its type declarations.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { buildSync } from 'esbuild';
import ts from 'typescript';

const root = join(import.meta.dirname, '..');
const outdir = resolve(process.argv[2] ?? '');
const types = join(outdir, 'types');
const entry = join(root, 'libs/client/src/index.ts');

// One CommonJS file serves `import` too, so that there is only ever one class `PlaybusError`.
buildSync({
  entryPoints: [entry],
  outfile: join(outdir, 'index.js'),
  bundle: true,
  platform: 'node',
  target: 'node20',
});

const { config } = ts.readConfigFile(join(root, 'tsconfig.base.json'), ts.sys.readFile);
const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
const program = ts.createProgram([entry], {
  ...options,
  noEmit: false,
  noCheck: true,
  declaration: true,
  emitDeclarationOnly: true,
  rootDir: join(root, 'libs'),
  outDir: types,
  // Node's own types would take most of the time, and no declaration needs them.
  types: [],
});
const { diagnostics } = program.emit(undefined, (path, text) => {
  const contracts = relative(dirname(path), join(types, 'contracts/src/index'));
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text.replaceAll('@playbus/contracts', contracts));
});
for (const { file, messageText } of diagnostics) {
  console.error(`${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, '\n')}`);
  process.exitCode = 1;
}
