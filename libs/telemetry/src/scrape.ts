import { setTimeout as sleep } from 'node:timers/promises';
import { getHeapStatistics } from 'node:v8';
import { resourceLimits } from 'node:worker_threads';
import { collectDefaultMetrics, Gauge, Registry } from 'prom-client';

/** One for the process: under `playbus up`, the gateway's port serves every service's metrics. */
export const registry = new Registry();

export const SCRAPE_TYPE = registry.contentType;

/** Well within Prometheus's ten seconds, so that an outage hides no other metric. */
const READ_PATIENCE_MS = 4000;

interface GaugeShape {
  help: string;
  label?: string;
}

/** A value for each of a label's values, or the one value of a gauge without a label. */
export type Reading = Record<string, number> | number;

const sources = new Map<string, () => Promise<void>>();
const sourceUp = new Gauge({
  name: 'playbus_metrics_source_up',
  help: 'Whether a group of gauges could be read for this scrape.',
  labelNames: ['source'],
  registers: [registry],
});

/** Declares gauges that are read for each scrape. If that fails, they are absent, never stale. */
export function readAtScrape<Name extends string>(
  source: string,
  shapes: Record<Name, GaugeShape>,
  read: () => Promise<Record<NoInfer<Name>, Reading>>,
): void {
  // A service that starts again in this process takes over from its earlier self.
  for (const name of Object.keys(shapes)) registry.removeSingleMetric(name);
  const gauges = Object.entries<GaugeShape>(shapes).map(([name, { help, label }]) => ({
    name: name as Name,
    gauge: new Gauge({ name, help, labelNames: label ? [label] : [], registers: [registry] }),
  }));
  let reading: ReturnType<typeof read> | undefined;
  sources.set(source, async () => {
    // A database that hangs gets one query, not one more with each scrape.
    reading ??= read().finally(() => (reading = undefined));
    const late = sleep(READ_PATIENCE_MS, undefined, { ref: false });
    const readings = await Promise.race([reading, late]).catch(() => undefined);
    sourceUp.set({ source }, readings ? 1 : 0);
    for (const { name, gauge } of gauges) {
      gauge.reset();
      const values = readings?.[name];
      if (values === undefined) gauge.remove();
      else if (typeof values === 'number') gauge.set(values);
      else for (const [label, value] of Object.entries(values)) gauge.labels(label).set(value);
    }
  });
}

let watching = false;

/** Starts to measure this process's memory, processor time and event loop. */
export function watchProcess(): void {
  if (watching) return;
  watching = true;
  collectDefaultMetrics({ register: registry, eventLoopMonitoringPrecision: 20 });
  // V8's limit includes the young objects, but it is the old ones that use the heap up.
  const youngBytes = (resourceLimits.maxYoungGenerationSizeMb ?? 0) * 2 ** 20;
  new Gauge({
    name: 'playbus_heap_limit_bytes',
    help: 'The size of heap at which Node.js ends this process.',
    registers: [registry],
  }).set(getHeapStatistics().heap_size_limit - youngBytes);
  // These are gauges with the names of counters, which Prometheus's own lint refuses.
  for (const kind of ['handles', 'requests', 'resources'])
    registry.removeSingleMetric(`nodejs_active_${kind}_total`);
}

export async function scrape(): Promise<string> {
  await Promise.all([...sources.values()].map((refresh) => refresh()));
  return registry.metrics();
}
