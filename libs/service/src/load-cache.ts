import { LRUCache } from 'lru-cache';

interface LoadCacheOptions<Value> {
  max: number;
  /** In milliseconds, from the start of the load. */
  ttl?: number;
  /** Whether a loaded value is worth keeping. By default, all are. */
  keeps?: (value: Value) => boolean;
}

interface Entry<Value> {
  value: Promise<Value>;
  renewAt: number;
}

/** Lets the caller that set a renewal off finish its own work first. */
const RENEWAL_DELAY_MS = 20;

/**
 * Keeps what was loaded. Callers share a load that is under way, and one that fails is forgotten.
 * What is used in the second half of its life is loaded again meanwhile, so that nobody waits.
 */
export class LoadCache<Value> {
  private readonly loads: LRUCache<string, Entry<Value>>;
  private readonly keeps: (value: Value) => boolean;
  private readonly halfLife: number;

  constructor({ max, ttl, keeps = (): boolean => true }: LoadCacheOptions<Value>) {
    this.loads = new LRUCache({ max, ttl });
    this.keeps = keeps;
    this.halfLife = (ttl ?? Infinity) / 2;
  }

  get(name: string, load: () => Promise<Value>): Promise<Value> {
    const entry = this.loads.get(name);
    if (!entry) return this.keep(name, load(), performance.now());
    if (entry.renewAt < performance.now()) {
      entry.renewAt = Infinity;
      setTimeout(() => this.renew(name, entry, load), RENEWAL_DELAY_MS).unref();
    }
    return entry.value;
  }

  clear(): void {
    this.loads.clear();
  }

  private keep(name: string, value: Promise<Value>, start: number): Promise<Value> {
    this.loads.set(name, { value, renewAt: start + this.halfLife }, { start });
    const forget = (): void => void this.loads.delete(name);
    value.then((loaded) => this.keeps(loaded) || forget(), forget);
    return value;
  }

  private renew(name: string, entry: Entry<Value>, load: () => Promise<Value>): void {
    const start = performance.now();
    const value = load();
    // After a `clear`, this load may have read what is no longer true.
    const replace = (): unknown => this.loads.peek(name) === entry && this.keep(name, value, start);
    // If it fails, the old value lives out its time.
    value.then(replace, () => undefined);
  }
}
