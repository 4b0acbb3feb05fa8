import type { ActiveTrigger, Origin, RunRequest } from '@playbus/contracts';
import { tracer } from '@playbus/telemetry';

/** Puts a fire in its event's trace. The request carries that through flow control to the run. */
export function traceFire({ actor }: Origin, trigger: ActiveTrigger, request: RunRequest): void {
  const span = tracer()?.start('triggering', 'trigger fire', {
    parent: actor.trace,
    kind: 'consumer',
    attributes: { 'playbus.trigger.id': trigger.id, 'playbus.run.id': request.runId },
  });
  if (!span) return;
  request.chain = { ...request.chain, trace: span.trace };
  span.end();
}
