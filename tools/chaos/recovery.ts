// How long work takes to flow again, by the probes that are sent twice a second.
import type { Evidence } from './evidence';
import type { Kind } from './plan';

type Probed = Pick<Evidence, 'sent' | 'calls' | 'struck'>;

export interface Recovery {
  name: string;
  /** `Infinity` if work never flowed again. */
  ms: number;
}

const RECOVERY_LIMIT_MS = 30_000;
/** One could pass by luck, between two requests that are lost. */
const PROBES_NEEDED = 5;

/** From each fault until five probes of each kind, all first sent after it, have made their call. */
export function recoveries({ sent, calls, struck }: Probed): Recovery[] {
  const arrivals = new Map(calls.toReversed().map(({ id, at }) => [id, at]));
  const flowing = (wanted: Kind, since: number): number =>
    sent
      .filter(({ kind, at }) => kind === wanted && at >= since)
      .flatMap(({ id }) => arrivals.get(id) ?? [])
      .sort((left, right) => left - right)[PROBES_NEEDED - 1] ?? Infinity;
  return struck.map(({ name, at }) => ({
    name,
    ms: Math.max(flowing('probe', at), flowing('inletprobe', at)) - at,
  }));
}

export function slowRecoveries(evidence: Probed): string[] {
  return recoveries(evidence).flatMap(({ name, ms }, index) =>
    ms > RECOVERY_LIMIT_MS ? `fault ${index + 1}, ${name}: ${(ms / 1000).toFixed(1)} s` : [],
  );
}
