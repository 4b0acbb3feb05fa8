import { tracer } from '@playbus/telemetry';
import type { RunHeader, RunRef } from '../runs/run-record';

/**
 * Marks a run's start in its trace, and makes that the parent of its steps on every replica. The
 * span does not last until the run's end, which may be weeks away and in another process.
 */
export function traceStart({ workspaceId, id }: RunRef, header: RunHeader): void {
  const { chain, target, actor } = header;
  const span = tracer()?.start('execution', `run ${target.kind}`, {
    parent: chain.trace,
    kind: 'consumer',
    attributes: {
      'playbus.workspace.id': workspaceId,
      'playbus.run.id': id,
      'playbus.definition.id': target.id,
      'playbus.definition.version': target.version,
    },
  });
  if (!span) return;
  header.actor = { ...actor, trace: span.trace };
  span.end();
}
