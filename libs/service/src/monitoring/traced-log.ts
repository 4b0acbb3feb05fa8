import type { ServiceName } from '@playbus/contracts';
import { type Appended, type Commit, EventLog } from '@playbus/event-store';
import type { Tracer } from '@playbus/telemetry';

/** Stands in for `EventLog` while tracing is on. What follows from an event hangs from its span. */
export class TracedLog extends EventLog {
  constructor(
    private readonly tracer: Tracer,
    private readonly service: ServiceName,
    ...parts: ConstructorParameters<typeof EventLog>
  ) {
    super(...parts);
  }

  override async append(commit: Commit): Promise<Appended> {
    const { actor, events, workspaceId } = commit;
    const parent = actor.trace ?? this.tracer.request();
    if (!parent || actor.imported) return super.append(commit);
    const span = this.tracer.start(this.service, 'log append', {
      parent,
      kind: 'producer',
      attributes: { 'playbus.workspace.id': workspaceId, 'playbus.log.events': events.length },
    });
    try {
      const appended = await super.append({ ...commit, actor: { ...actor, trace: span.trace } });
      span.end({ 'playbus.log.outcome': appended });
      return appended;
    } catch (error) {
      span.end({}, 'not_committed');
      throw error;
    }
  }
}
