import { rmSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { eventually } from '../../e2e/harness/eventually';
import type { Installation } from './installation';
import type { Fault } from './plan';

export interface Struck {
  name: string;
  /** When it had taken effect, in epoch milliseconds. */
  at: number;
}

type Heal = () => unknown;

/** Resolves once the fault has taken effect, with the way to end it. */
async function inflict(installation: Installation, { kind, target = '' }: Fault): Promise<Heal> {
  const { postgres, nats } = installation;
  if (kind === 'wipe NATS') {
    const nodes = [...nats.nodes.values()];
    await Promise.all(nodes.map((node) => node.end()));
    rmSync(nats.dataFolder, { recursive: true, force: true });
    return () => nodes.forEach((node) => node.start());
  }
  if (kind === 'stop PostgreSQL' || kind === 'crash PostgreSQL') {
    if (kind === 'crash PostgreSQL' && postgres.pid) process.kill(postgres.pid, 'SIGKILL');
    await postgres.stop();
    // The workers of a killed server can take a while to leave.
    return () => eventually(() => postgres.start());
  }
  const victim = installation.process(target);
  if (kind === 'kill') {
    await victim.end();
    return () => victim.start();
  }
  victim.signal('SIGSTOP');
  return () => victim.signal('SIGCONT');
}

/**
 * Strikes each fault at its time, and resolves when all are over. They overlap, but one waits for
 * an earlier one on the same replica, on PostgreSQL or on NATS.
 */
export async function strikeAll(
  installation: Installation,
  faults: Fault[],
  afterWipe: () => void,
): Promise<Struck[]> {
  const struck: Struck[] = [];
  const latest = new Map<string, Promise<void>>();
  for (const fault of faults) {
    const { kind, target, atMs, downMs } = fault;
    const name = target ? `${kind} ${target}` : kind;
    const victim = /nats|postgres/.exec(name.toLowerCase())?.[0] ?? target ?? '';
    const strike = async (): Promise<void> => {
      const heal = await inflict(installation, fault);
      struck.push({ name, at: Date.now() });
      if (downMs === Infinity) return;
      await sleep(downMs);
      await heal();
      if (kind === 'wipe NATS') afterWipe();
    };
    latest.set(victim, Promise.all([latest.get(victim), sleep(atMs)]).then(strike));
  }
  await Promise.all(latest.values());
  return struck;
}
