import { type Action, type HttpRequest, type HttpResponse, VERB_NAME } from '@playbus/contracts';
import type { Effect, Outcome } from '@playbus/flow';
import { CallFailed } from '@playbus/outbound';
import { Durations, type Span, tracer, type Tracer } from '@playbus/telemetry';
import type { LoadedRun } from '../driver/run-loader';

const durations = new Durations({
  name: 'playbus_step_duration_seconds',
  help: "How long an attempt at a step's action took, governance included.",
  labelNames: ['verb', 'outcome'],
});

/** Users name their capabilities' verbs, so those share one label. */
function labelOf({ verb: { name } }: Effect): string {
  return VERB_NAME.test(name) ? 'capability' : name;
}

export function timeStep(effect: Effect, perform: () => Promise<Outcome>): Promise<Outcome> {
  const since = performance.now();
  return perform().then((outcome) => {
    durations.add({ verb: labelOf(effect), outcome: outcome.status }, since);
    return outcome;
  });
}

/** Times an attempt. While tracing is on, `perform` gets a run whose actor carries its span. */
export function watchStep(
  run: LoadedRun,
  effect: Effect,
  perform: (run: LoadedRun) => Promise<Outcome>,
): Promise<Outcome> {
  const { header } = run;
  const span = tracer()?.start('execution', `step ${labelOf(effect)}`, {
    parent: header.actor.trace,
    attributes: {
      'playbus.run.id': run.id,
      'playbus.step.id': effect.nodeId,
      'playbus.step.attempt': effect.attempt,
    },
  });
  if (!span) return timeStep(effect, () => perform(run));
  const traced = { ...run, header: { ...header, actor: { ...header.actor, trace: span.trace } } };
  return timeStep(effect, () => endWith(span, perform(traced)));
}

async function endWith(span: Span, attempt: Promise<Outcome>): Promise<Outcome> {
  try {
    const outcome = await attempt;
    const failure = 'error' in outcome ? outcome.error.code : undefined;
    span.end({ 'playbus.step.outcome': outcome.status }, failure);
    return outcome;
  } catch (error) {
    span.end({}, 'interrupted');
    throw error;
  }
}

/** Gives a call a span and a `traceparent`. No part of its URL is recorded: any may be data. */
export async function traceCall(
  active: Tracer,
  action: Action<HttpRequest>,
  call: (action: Action<HttpRequest>) => Promise<HttpResponse>,
): Promise<HttpResponse> {
  const { method, headers } = action.args;
  const span = active.start('execution', method, {
    parent: action.actor.trace,
    kind: 'client',
    attributes: { 'http.request.method': method },
  });
  try {
    // A step's own header comes later, and so wins.
    const args = { ...action.args, headers: { traceparent: span.trace, ...headers } };
    const response = await call({ ...action, args });
    span.end({ 'http.response.status_code': response.status });
    return response;
  } catch (error) {
    span.end({}, error instanceof CallFailed ? error.code : 'interrupted');
    throw error;
  }
}
