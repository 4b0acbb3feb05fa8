import type { ServiceName } from '@playbus/contracts';

/** Ids, names from definitions, counts and codes. Never data, a URL or an error's message. */
export type Attributes = Record<string, string | number | undefined>;

export interface SpanOptions {
  /** A W3C `traceparent`. Without a valid one, the span begins a trace. */
  parent?: string;
  kind?: 'server' | 'client' | 'producer' | 'consumer';
  attributes?: Attributes;
}

export interface Span {
  /** Its own `traceparent`. */
  readonly trace: string;
  /** `failure` is a code. */
  end(attributes?: Attributes, failure?: string): void;
}

/**
 * Parents are passed by hand, as `Actor.trace`: work is batched at every stage and crosses the
 * log, so the ambient context would be that of whichever item opened the batch.
 */
export interface Tracer {
  start(service: ServiceName, name: string, options: SpanOptions): Span;
  /** Runs the handling of an HTTP request, which can then ask for its `traceparent`. */
  serving(span: Span, handle: () => void): void;
  /** Of the request being answered, if any. */
  request(): string | undefined;
  /** Sends what it holds, and gives up after a second. */
  flush(): Promise<void>;
}

let active: Tracer | undefined;

/** Absent unless tracing is on, so that `tracer()?.start(…)` does not even build its arguments. */
export function tracer(): Tracer | undefined {
  return active;
}

/** `url` takes OTLP over HTTP. `warn` hears when spans cannot be sent. */
export async function startTracing(url: string, warn: (message: string) => void): Promise<void> {
  const { OtlpTracer } = await import('./otlp-tracer');
  active ??= new OtlpTracer(url, warn);
}
