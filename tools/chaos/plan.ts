// What a seed stands for: the work to send, and the faults to strike meanwhile.
import { hash } from 'node:crypto';
import { SERVICE_NAMES } from '@playbus/contracts';

/** Of every hundred pieces of work. Each kind has a playbook of its own. */
const SHARES = {
  plain: 70,
  inlet: 5,
  write: 10,
  entity: 3,
  timer: 5,
  approval: 2,
  concurrency: 2,
  rate: 1,
  throttle: 1,
  agent: 1,
};

export type Kind = keyof typeof SHARES | 'probe' | 'inletprobe';

export interface Item {
  /** `<kind>-<number>`. It is also the event's subject, and is in each call that its run makes. */
  id: string;
  kind: Kind;
  /** From 0 to 7. It picks the key of a concurrency limit, and 0 has an approval rejected. */
  lane: number;
}

export interface Fault {
  kind: 'kill' | 'pause' | 'stop PostgreSQL' | 'crash PostgreSQL' | 'wipe NATS';
  /** A process, such as `execution-2` or `nats-1`. */
  target?: string;
  atMs: number;
  /** `Infinity` for a process that does not come back. */
  downMs: number;
}

export interface Plan {
  seed: number;
  items: Item[];
  faults: Fault[];
  durationMs: number;
  /** Half of the work of that kind, so that each is reached. */
  limits: { rate: number; throttle: number };
}

type Random = (below: number) => number;

export const CONCURRENCY = 2;
const FAULT_EVERY_MS = 4000;
/** Longer than a lease. */
const PAUSE_MS = 12_000;

function seeded(seed: string): Random {
  let draws = 0;
  return (below) => hash('sha256', `${seed} ${draws++}`, 'buffer').readUInt32BE() % below;
}

/** Deals the cards in a random order, and then again, so that a short run meets them all too. */
function* dealt<Card>(cards: readonly Card[], random: Random): Generator<Card, never> {
  for (;;) {
    const left = [...cards];
    while (left.length > 0) yield* left.splice(random(left.length), 1);
  }
}

function planItems(count: number, random: Random): Item[] {
  const cards = Object.entries(SHARES).flatMap(([kind, share]) =>
    Array<Kind>(share).fill(kind as Kind),
  );
  const kinds = dealt(cards, random);
  return Array.from({ length: count }, (_, index) => {
    const kind = kinds.next().value;
    return { id: `${kind}-${index}`, kind, lane: random(8) };
  });
}

function planFaults(count: number, random: Random): Fault[] {
  const kinds = dealt(['kill', 'pause', 'postgres', 'node', 'wipe'] as const, random);
  // The services that hold leases, locks and batches are struck more often.
  const services = [...SERVICE_NAMES, 'execution', 'execution', 'triggering', 'governance'];
  const [killed, paused] = [dealt(services, random), dealt(services, random)];
  const outages = dealt(['stop PostgreSQL', 'crash PostgreSQL'] as const, random);
  const replica = (from: typeof killed): string => `${from.next().value}-${1 + random(2)}`;
  const draw = (index: number): Omit<Fault, 'atMs'> => {
    // The first five are one of each. From then on, every other fault kills a replica.
    const kind = index >= 5 && index % 2 === 1 ? 'kill' : kinds.next().value;
    if (kind === 'kill') return { kind, target: replica(killed), downMs: random(3000) };
    if (kind === 'pause') return { kind, target: replica(paused), downMs: PAUSE_MS };
    if (kind === 'wipe') return { kind: 'wipe NATS', downMs: random(1500) };
    if (kind === 'postgres') return { kind: outages.next().value, downMs: random(2000) };
    return { kind: 'kill', target: `nats-${1 + random(3)}`, downMs: 3000 + random(8000) };
  };
  const faults = Array.from({ length: count }, (_, index) => ({
    ...draw(index),
    atMs: 1000 + index * FAULT_EVERY_MS + random(FAULT_EVERY_MS / 2),
  }));
  // Two nodes must be enough to finish the work.
  const last = faults.findLast(
    ({ kind, target }) => kind === 'wipe NATS' || target?.startsWith('nats'),
  );
  if (last?.target) last.downMs = Infinity;
  return faults;
}

export function makePlan(seed: number, events: number, faults: number): Plan {
  const items = planItems(events, seeded(`items ${seed}`));
  const half = (wanted: Kind): number =>
    Math.max(1, items.filter(({ kind }) => kind === wanted).length >> 1);
  return {
    seed,
    items,
    faults: planFaults(faults, seeded(`faults ${seed}`)),
    durationMs: faults * FAULT_EVERY_MS + 2000,
    limits: { rate: half('rate'), throttle: half('throttle') },
  };
}
