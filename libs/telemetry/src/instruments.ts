import { Counter, Histogram } from 'prom-client';
import { registry } from './scrape';

interface Shape {
  name: string;
  help: string;
}

/** A counter with one label. It counts in a map, which is cheaper than prom-client's label checks. */
export class Tally<Value extends string | number> {
  private readonly counts: Map<Value, number>;

  /** `expected` values start at 0, so that `rate()` sees the first of them. */
  constructor({ label, ...shape }: Shape & { label: string }, expected: readonly Value[]) {
    const counts = (this.counts = new Map(expected.map((value) => [value, 0])));
    new Counter({
      ...shape,
      labelNames: [label],
      registers: [registry],
      collect(): void {
        this.reset();
        for (const [value, count] of counts) this.inc({ [label]: value }, count);
      },
    });
  }

  add(value: Value): void {
    this.counts.set(value, (this.counts.get(value) ?? 0) + 1);
  }
}

const SECONDS = [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 60, 300];

export class Durations<Label extends string> {
  private readonly histogram: Histogram<Label>;

  constructor(shape: Shape & { labelNames: Label[] }) {
    this.histogram = new Histogram({ ...shape, buckets: SECONDS, registers: [registry] });
  }

  /** `since` is from `performance.now()`. */
  add(labels: Record<Label, string>, since: number): void {
    this.histogram.observe(labels, (performance.now() - since) / 1000);
  }
}
