// Loaded into a Playbus under test with --require. Its clock runs as usual, but ahead by the number
// of milliseconds in the file TEST_CLOCK, which it reads on SIGUSR2 and then deletes.
// TEST_CLOCK_START is the instant at which it begins, if that is not now.
const { readFileSync, rmSync } = process.getBuiltinModule('node:fs');
const { BroadcastChannel, isMainThread } = process.getBuiltinModule('node:worker_threads');

const file = String(process.env.TEST_CLOCK);
const RealDate = Date;
let ahead = Number(process.env.TEST_CLOCK_START ?? RealDate.now()) - RealDate.now();
const now = () => RealDate.now() + ahead;

globalThis.Date = new Proxy(RealDate, {
  construct: (target, given, subclass) =>
    Reflect.construct(target, given.length > 0 ? given : [now()], subclass),
  get: (target, name) => (name === 'now' ? now : Reflect.get(target, name)),
});
RealDate.prototype.constructor = Date;

// Only the main thread hears a signal, and the services run in another.
const jumps = new BroadcastChannel('clock');
jumps.onmessage = () => {
  ahead = Number(readFileSync(file, 'utf8'));
  rmSync(file);
};
jumps.unref();
if (isMainThread) process.on('SIGUSR2', () => jumps.postMessage('jump'));
