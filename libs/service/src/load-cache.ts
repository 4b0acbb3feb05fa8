import { LRUCache } from 'lru-cache';

interface LoadCacheOptions<Value> {
  max: number;
  /** In milliseconds, from the start of the load. */
  ttl?: number;
  /** Whether a loaded value is worth keeping. By default, all are. */
  keeps?: (value: Value) => boolean;
}

/** Keeps what was loaded. Callers share a load that is under way, and one that fails is forgotten. */
export class LoadCache<Value> {
  private readonly loads: LRUCache<string, Promise<Value>>;
  private readonly keeps: (value: Value) => boolean;

  constructor({ max, ttl, keeps = (): boolean => true }: LoadCacheOptions<Value>) {
    this.loads = new LRUCache({ max, ttl });
    this.keeps = keeps;
  }

  get(name: string, load: () => Promise<Value>): Promise<Value> {
    let value = this.loads.get(name);
    if (!value) {
      value = load();
      this.loads.set(name, value);
      const forget = (): void => void this.loads.delete(name);
      value.then((loaded) => this.keeps(loaded) || forget(), forget);
    }
    return value;
  }

  clear(): void {
    this.loads.clear();
  }
}
