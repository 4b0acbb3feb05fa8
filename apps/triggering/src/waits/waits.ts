import { Injectable } from '@nestjs/common';
import {
  eventPayload,
  type LoggedEvent,
  RUN_FINISHED,
  type RunSignal,
  stringifyJson,
} from '@playbus/contracts';
import { Batcher, EventLog, KeyedConnection, scanEvents, UNHURRIED } from '@playbus/event-store';
import { compileWait, placeWait, routeOfEvent, type Shape, type Wait } from '@playbus/firing';
import { matchesPattern, patternRegex } from '@playbus/triggers';
import { DataSource } from 'typeorm';

interface Match {
  wait: Wait;
  event: LoggedEvent;
}

/**
 * Brings events to the steps that wait for them. A wait is stored and then looks back through the
 * log; an event is logged and then looks for waits. Whichever commits second finds the other.
 */
@Injectable()
export class Waits {
  /**
   * Deliveries share the reads, which always begin after they have arrived. Of the events that
   * satisfy a wait, the first to arrive has it.
   */
  private readonly matches = Batcher.mapping<LoggedEvent[], Match[]>(async (deliveries) => {
    const matches = await this.match(deliveries.flat());
    return deliveries.map((events) => events.flatMap((event) => matches.get(event) ?? []));
  }, UNHURRIED);

  constructor(
    private readonly connection: KeyedConnection,
    private readonly database: DataSource,
    private readonly log: EventLog,
  ) {}

  async register(wait: Wait): Promise<void> {
    const { id, workspaceId, runId, pattern, since } = wait;
    const { shape, route } = placeWait(wait);
    await this.connection.query(
      'add-wait',
      `WITH shape AS (INSERT INTO triggering.wait_shapes VALUES ($1, $2, $3, $4) ON CONFLICT DO NOTHING)
       INSERT INTO triggering.waits VALUES ($5, $6, $7, $8) ON CONFLICT DO NOTHING`,
      [
        workspaceId,
        shape.id,
        pattern,
        stringifyJson(shape.field),
        id,
        route,
        runId,
        stringifyJson(wait),
      ],
    );
    const satisfies = compileWait(wait);
    const earlier = scanEvents(this.database, {
      workspaceId,
      typeRegex: patternRegex(pattern),
      since,
      liveOnly: true,
    });
    for await (const event of earlier) if (satisfies(event)) return this.signal(wait, event);
  }

  async offer(events: LoggedEvent[]): Promise<void> {
    if (events.length === 0) return;
    const matches = await this.matches.add(events);
    await Promise.all(matches.map(({ wait, event }) => this.signal(wait, event)));
  }

  private async match(events: LoggedEvent[]): Promise<Map<LoggedEvent, Match[]>> {
    const matches = new Map<LoggedEvent, Match[]>();
    const shapes = await this.connection.query<Shape>(
      'wait-shapes',
      `SELECT id, workspace_id AS "workspaceId", pattern, field FROM triggering.wait_shapes
       WHERE workspace_id = ANY($1)`,
      [[...new Set(events.map(({ workspaceId }) => workspaceId))]],
    );
    if (shapes.length === 0) return matches;
    const [found] = await Promise.all([
      this.satisfied(events, shapes),
      this.forgetFinished(events),
    ]);
    for (const match of found)
      if (!matches.get(match.event)?.push(match)) matches.set(match.event, [match]);
    return matches;
  }

  private async satisfied(events: LoggedEvent[], shapes: Shape[]): Promise<Match[]> {
    const byRoute = new Map<string, LoggedEvent[]>();
    for (const shape of shapes) {
      for (const event of events) {
        if (event.workspaceId !== shape.workspaceId || !matchesPattern(shape.pattern, event.type))
          continue;
        const route = routeOfEvent(shape, event);
        if (!byRoute.get(route)?.push(event)) byRoute.set(route, [event]);
      }
    }
    if (byRoute.size === 0) return [];
    const candidates = await this.connection.query<{ route: string; wait: Wait }>(
      'waits-by-route',
      'SELECT route, wait FROM triggering.waits WHERE route = ANY($1)',
      [[...byRoute.keys()]],
    );
    return candidates.flatMap(({ route, wait }) => {
      const event = byRoute.get(route)?.find(compileWait(wait));
      return event ? [{ wait, event }] : [];
    });
  }

  /** Waits that timed out or were cancelled, but not those of a retry that has begun since. */
  private async forgetFinished(events: LoggedEvent[]): Promise<void> {
    const ends = events.filter(({ type }) => type === RUN_FINISHED);
    if (ends.length === 0) return;
    await this.connection.query(
      'forget-waits',
      `DELETE FROM triggering.waits USING unnest($1::uuid[], $2::integer[]) AS ended(run, retries)
       WHERE run_id = ended.run AND (wait->>'retries')::integer <= ended.retries`,
      [ends.map(({ subjectId }) => subjectId), ends.map(({ data }) => data?.retries ?? 0)],
    );
  }

  /** Of two events that satisfy a wait at once, the second conflicts. */
  private async signal({ id, workspaceId, runId, step }: Wait, event: LoggedEvent): Promise<void> {
    const signal: RunSignal = { runId, step, value: eventPayload(event) };
    await this.log.append({
      workspaceId,
      actor: { kind: 'system', agentId: event.actor.agentId },
      events: [
        {
          stream: `wait:${id}`,
          version: 1,
          type: 'playbus.wait.satisfied',
          detail: { signal },
          deliverTo: ['execution'],
        },
      ],
    });
    await this.connection.query('end-wait', 'DELETE FROM triggering.waits WHERE id = $1', [id]);
  }
}
