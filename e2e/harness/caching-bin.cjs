// Stands in for the bin and the services' thread in a test run's build, and runs the real one.
// A run starts the same bundles hundreds of times, so V8's compiled code is kept between them.
const { mkdirSync, existsSync, readFileSync, renameSync, writeFileSync } =
  process.getBuiltinModule('node:fs');
const Module = process.getBuiltinModule('node:module');
const { basename, dirname, join } = process.getBuiltinModule('node:path');
const { cachedDataVersionTag, setFlagsFromString } = process.getBuiltinModule('node:v8');
const { Script } = process.getBuiltinModule('node:vm');
const { workerData } = process.getBuiltinModule('node:worker_threads');

const CACHE = join(__dirname, '..', 'compiled');
/** By then a server has compiled what a start needs, and it may be killed before any exit. */
const WARM_MS = 5000;

// Otherwise the first fetch has the HTTP parser optimised, which is a third of a command's work.
setFlagsFromString('--liftoff-only');

/** @type {(module: NodeJS.Module, filename: string) => void} */
require.extensions['.js'] = (module, filename) => {
  // It follows V8's flags, which the launcher changes before it loads the services.
  const tag = cachedDataVersionTag();
  const name = basename(filename);
  const kept = join(CACHE, `${name}-${tag}-${workerData?.services.length ?? ''}`);
  const cachedData = existsSync(kept) ? readFileSync(kept) : undefined;
  const source = readFileSync(filename, 'utf8').replace(/^#!/, '//');
  const script = new Script(Module.wrap(source), { filename, cachedData });
  const keep = () => {
    if (existsSync(kept) || cachedDataVersionTag() !== tag) return;
    mkdirSync(CACHE, { recursive: true });
    writeFileSync(`${kept}.${process.pid}`, script.createCachedData());
    renameSync(`${kept}.${process.pid}`, kept);
  };
  if (!cachedData) {
    setTimeout(keep, WARM_MS).unref();
    process.once('exit', keep);
  }
  const { exports } = module;
  const scope = [exports, Module.createRequire(filename), module, filename, dirname(filename)];
  script.runInThisContext().apply(exports, scope);
};

require(join(__dirname, `real-${basename(__filename)}`));
