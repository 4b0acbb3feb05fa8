import { AsyncLocalStorage } from 'node:async_hooks';
import { hostname } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import * as api from '@opentelemetry/api';
import { setGlobalErrorHandler, W3CTraceContextPropagator } from '@opentelemetry/core';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-http';
import { detectResources, envDetector, resourceFromAttributes } from '@opentelemetry/resources';
import { BatchSpanProcessor, NodeTracerProvider } from '@opentelemetry/sdk-trace-node';
import type { ServiceName } from '@playbus/contracts';
import type { Span, SpanOptions, Tracer } from './tracing';

const KINDS = {
  internal: api.SpanKind.INTERNAL,
  server: api.SpanKind.SERVER,
  client: api.SpanKind.CLIENT,
  producer: api.SpanKind.PRODUCER,
  consumer: api.SpanKind.CONSUMER,
};
const FLUSH_PATIENCE_MS = 1000;
const WARNING_GAP_MS = 60_000;
const propagator = new W3CTraceContextPropagator();

class OtlpSpan implements Span {
  readonly trace: string;
  ended = false;

  constructor(private readonly span: api.Span) {
    const { traceId, spanId, traceFlags } = span.spanContext();
    this.trace = `00-${traceId}-${spanId}-0${traceFlags & api.TraceFlags.SAMPLED}`;
  }

  end(attributes: api.Attributes = {}, failure?: string): void {
    this.ended = true;
    this.span.setAttributes({ ...attributes, 'error.type': failure });
    if (failure) this.span.setStatus({ code: api.SpanStatusCode.ERROR });
    this.span.end();
  }
}

/** A bundle of its own, which is loaded only when tracing is on. */
export class OtlpTracer implements Tracer {
  private readonly processor: BatchSpanProcessor;
  private readonly tracers = new Map<ServiceName, api.Tracer>();
  private readonly requests = new AsyncLocalStorage<OtlpSpan>();

  constructor(url: string, warn: (message: string) => void) {
    this.processor = new BatchSpanProcessor(new OTLPTraceExporter({ url }));
    let quietUntil = 0;
    setGlobalErrorHandler((error) => {
      if (Date.now() < quietUntil) return;
      quietUntil = Date.now() + WARNING_GAP_MS;
      const reason = typeof error === 'string' ? error : error.message || error.code;
      warn(`Spans could not be sent to OTEL_EXPORTER_OTLP_ENDPOINT: ${reason}`);
    });
  }

  start(service: ServiceName, name: string, { parent, kind, attributes }: SpanOptions): Span {
    const carrier = { traceparent: parent };
    const context = propagator.extract(api.ROOT_CONTEXT, carrier, api.defaultTextMapGetter);
    const options = { kind: KINDS[kind ?? 'internal'], attributes };
    return new OtlpSpan(this.tracerOf(service).startSpan(name, options, context));
  }

  serving(span: Span, handle: () => void): void {
    this.requests.run(span as OtlpSpan, handle);
  }

  request(): string | undefined {
    // Background work that a request once started is not part of it.
    const span = this.requests.getStore();
    return span?.ended ? undefined : span?.trace;
  }

  async flush(): Promise<void> {
    const late = sleep(FLUSH_PATIENCE_MS, undefined, { ref: false });
    await Promise.race([this.processor.forceFlush().catch(() => undefined), late]);
  }

  /** Each service is a resource of its own, also where they share a process. */
  private tracerOf(service: ServiceName): api.Tracer {
    let tracer = this.tracers.get(service);
    if (!tracer) {
      const given = detectResources({ detectors: [envDetector] });
      const resource = given.merge(
        resourceFromAttributes({
          'service.name': `${String(given.attributes['service.name'] ?? 'playbus')}-${service}`,
          'service.instance.id': `${hostname()}:${process.pid}`,
        }),
      );
      const provider = new NodeTracerProvider({ resource, spanProcessors: [this.processor] });
      tracer = provider.getTracer('playbus');
      this.tracers.set(service, tracer);
    }
    return tracer;
  }
}
