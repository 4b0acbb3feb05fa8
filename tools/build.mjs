// Usage: node tools/build.mjs [folder]. Builds the `playbus` bin and client, into dist/ by default.
// The console is built too, unless a folder is given: tools/build-console.mjs adds it to one.
// The result needs no node_modules: loading one file is several times quicker than loading thousands.
import { spawn } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { transformFile } from '@swc/core';
import { build } from 'esbuild';
import { tuneBundle } from './tune-bundle.mjs';

const root = join(import.meta.dirname, '..');
const outdir = resolve(process.argv[2] ?? join(root, 'dist'));

/** Nest asks for these only when a transport or platform that we do not use is chosen. */
const UNUSED_BY_NEST = [
  '@fastify/view',
  '@grpc/*',
  '@nestjs/platform-express',
  '@nestjs/websockets',
  'amqp-connection-manager',
  'amqplib',
  'class-transformer/storage',
  'ioredis',
  'kafkajs',
  'mqtt',
];

const SWAGGER_UI_FILES = [
  'favicon-16x16.png',
  'favicon-32x32.png',
  'swagger-ui.css',
  'swagger-ui-bundle.js',
  'swagger-ui-bundle.js.LICENSE.txt',
  'swagger-ui-standalone-preset.js',
  'swagger-ui-standalone-preset.js.LICENSE.txt',
];

/**
 * Compiles with swc, since esbuild drops the decorator metadata that Nest injects by.
 * @param {import('esbuild').OnLoadArgs} file
 * @returns {Promise<import('esbuild').OnLoadResult>}
 */
async function compile({ path }) {
  const { code } = await transformFile(path, { cwd: root });
  // esbuild renames classes that clash, and migrations and OpenAPI schemas go by their class's
  // name. Its own `keepNames` would also add a call to every closure made at run time.
  const classes = readFileSync(path, 'utf8').match(/(?<=^(?:export )?class )\w+/gm) ?? [];
  const names = classes.map(
    (name) => `Object.defineProperty(${name}, 'name', {value: '${name}'});`,
  );
  return { contents: [code, ...names].join('\n') };
}

/** @type {import('esbuild').Plugin} */
const playbus = {
  name: 'playbus',
  setup(bundler) {
    bundler.onLoad({ filter: /\.ts$/ }, compile);
    // The services are a file of their own, which the other commands never have to parse.
    bundler.onResolve({ filter: /^\.\/hosted-services$/ }, () => ({
      path: './services.js',
      external: true,
    }));
    // So is what runs scenarios.
    bundler.onResolve({ filter: /^\.\/offline-trials$/ }, () => ({
      path: './trials.js',
      external: true,
    }));
    // So is the MCP client, which only a workspace with such a capability needs.
    bundler.onResolve({ filter: /^\.\/mcp-sdk$/ }, () => ({
      path: './mcp-client.js',
      external: true,
    }));
    // So are the model's packages, which an installation without a model never needs.
    bundler.onResolve({ filter: /^\.\/model-providers$/ }, () => ({
      path: './model.js',
      external: true,
    }));
    // And the MCP server's, until an agent connects.
    bundler.onResolve({ filter: /^\.\/mcp-protocol$/ }, () => ({
      path: './mcp-server.js',
      external: true,
    }));
    // And OpenTelemetry's SDK, unless tracing is on.
    bundler.onResolve({ filter: /^\.\/otlp-tracer$/ }, () => ({
      path: './tracing.js',
      external: true,
    }));
    // And the larger packages that read answers, which most definitions never need.
    bundler.onResolve({ filter: /^(re2js|chrono-node\/en)$/ }, ({ path, kind }) =>
      kind === 'require-call' ? { path: `./${path.split('/')[0]}.js`, external: true } : undefined,
    );
    bundler.onLoad({ filter: /swagger-ui-dist.absolute-path\.js$/ }, () => ({
      contents: `module.exports = () => require('node:path').join(__dirname, 'swagger-ui');`,
    }));
  },
};

/**
 * The licence of each package whose code is in the bundles.
 * @param {string[]} inputs
 * @returns {string}
 */
function licences(inputs) {
  const packages = inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(packages)]
    .sort()
    .flatMap((folder) => [
      `=== ${folder.replace(/.*node_modules\//, '')}`,
      ...readdirSync(resolve(root, folder))
        .filter((name) => /^(licen[cs]e|notice)/i.test(name))
        .map((name) => readFileSync(resolve(root, folder, name), 'utf8')),
    ])
    .join('\n\n');
}

/**
 * Replaces a file in one step, so that a command that starts meanwhile never reads half of it.
 * @param {string} name
 * @param {string | Uint8Array} contents
 * @returns {void}
 */
function emit(name, contents) {
  const path = resolve(outdir, name);
  const draft = `${path}.${process.pid}`;
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(draft, contents, { mode: path.endsWith('playbus.js') ? 0o755 : 0o644 });
  renameSync(draft, path);
}

// In a process of its own, since TypeScript would block this one.
spawn(process.execPath, [join(root, 'tools/build-client.mjs'), join(outdir, 'client')], {
  stdio: 'inherit',
}).on('exit', (code) => {
  if (code !== 0) process.exitCode = 1;
});

if (!process.argv[2]) {
  spawn(process.execPath, [join(root, 'tools/build-console.mjs')], { stdio: 'inherit' }).on(
    'exit',
    (code) => {
      if (code !== 0) process.exitCode = 1;
    },
  );
}

const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));
const { outputFiles, metafile } = await build({
  absWorkingDir: root,
  entryPoints: {
    services: 'apps/cli/src/launcher/hosted-services.ts',
    'service-thread': 'apps/cli/src/launcher/service-thread.ts',
    playbus: 'apps/cli/src/main.ts',
    documents: 'apps/execution/src/answers/document-process.ts',
    trials: 'apps/cli/src/commands/trials/offline-trials.ts',
    re2js: 're2js',
    'chrono-node': 'chrono-node/en',
    'mcp-client': 'apps/execution/src/capabilities/mcp-sdk.ts',
    tracing: 'libs/telemetry/src/otlp-tracer.ts',
    model: 'libs/model/src/model-providers.ts',
    'mcp-server': 'apps/gateway/src/mcp/mcp-protocol.ts',
  },
  outdir,
  bundle: true,
  // V8 keeps a bundle's text in memory. Names stay, so that a stack trace can be read.
  minifyWhitespace: true,
  lineLimit: 200,
  legalComments: 'none',
  platform: 'node',
  target: 'node20',
  supported: { 'dynamic-import': false },
  define: { PLAYBUS_VERSION: JSON.stringify(version) },
  external: UNUSED_BY_NEST,
  plugins: [playbus],
  metafile: true,
  write: false,
}).catch((error) => {
  // esbuild has printed what is wrong with the source.
  if (error.errors) process.exit(1);
  throw error;
});

for (const name of SWAGGER_UI_FILES) {
  emit(`swagger-ui/${name}`, readFileSync(join(root, 'node_modules/swagger-ui-dist', name)));
}
emit('THIRD-PARTY-LICENSES.txt', licences(Object.keys(metafile.inputs)));
for (const { path, text } of outputFiles) {
  emit(path, path.endsWith('services.js') ? tuneBundle(text) : text);
}
