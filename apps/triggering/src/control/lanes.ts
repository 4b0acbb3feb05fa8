import { Injectable } from '@nestjs/common';
import type { NewEvent } from '@playbus/contracts';
import { Batcher, type Decision, EventLog, KeyedConnection, Turns } from '@playbus/event-store';
import {
  concurrencyTurn,
  debounceTurn,
  fireStream,
  type Gate,
  headWithin,
  type HeldFire,
  type InLine,
  merge,
  pass,
  skip,
  throttleTurn,
  type Turn,
} from '@playbus/firing';
import { Settings } from '@playbus/service';

/** The most that one turn lets through a concurrency limit or a throttle. */
const TURN_SIZE = 100;
/** A thousand lanes can take a turn at once. Those that move more than this go one at a time. */
const LIGHT_BYTES = 128 * 1024;
const HEAVY = 'heavy';

export interface Lane {
  workspaceId: string;
  lane: string;
  /** Every event before this position, and before this time, has been matched. */
  horizon: number;
  knownUntil: number;
}

type Waiting = InLine & { gate: Gate; runId: string; version: number; position: number };

interface Standing {
  placesTaken: number;
  line: Waiting[];
}

/**
 * Lets fires out of a lane. Each one that passes is an event on the lane's stream, so two replicas
 * that decide at once conflict, and a throttle has its history.
 */
@Injectable()
export class Lanes {
  private readonly standings = Batcher.mapping<string, Standing>((lanes) => this.read(lanes));
  private readonly turns = new Turns();

  constructor(
    private readonly connection: KeyedConnection,
    private readonly log: EventLog,
    private readonly settings: Settings,
  ) {}

  /** Resolves with the time at which the lane needs another turn, if nothing else will give it one. */
  async takeTurn(lane: Lane): Promise<number | undefined> {
    const stream = `lane:${lane.lane}`;
    const attempt = (room: number): Promise<unknown> =>
      this.log.execute(
        { workspaceId: lane.workspaceId, actor: { kind: 'system' } },
        { contends: stream, decide: (time) => this.decide(lane, stream, Date.parse(time), room) },
      );
    const light = await attempt(LIGHT_BYTES);
    const again = light === HEAVY ? await this.turns.take(HEAVY, () => attempt(Infinity)) : light;
    return again as number | undefined;
  }

  private async decide(
    lane: Lane,
    stream: string,
    now: number,
    room: number,
  ): Promise<Decision<number | undefined | typeof HEAVY>> {
    const { workspaceId } = lane;
    // The version first: whatever passes after this read makes the commit conflict.
    const passes = (await this.log.last(workspaceId, stream))?.version ?? 0;
    const { line: all, placesTaken } = await this.standings.add(lane.lane);
    const known = all.filter(({ position }) => position < lane.horizon);
    const kind = known[0]?.gate.kind;
    // A turn is one commit. A debounce bounds its own, and must see the event that ends a burst.
    const line = kind === 'debounce' ? known : headWithin(known, this.settings.limits.outputBytes);
    const { verdicts, againAt }: Turn =
      kind === 'debounce'
        ? debounceTurn(line as InLine<'debounce'>[], lane.knownUntil, this.settings.limits)
        : kind === 'throttle'
          ? await this.throttle(line as InLine<'throttle'>[], { workspaceId, stream, passes }, now)
          : concurrencyTurn(line as InLine<'concurrency'>[], placesTaken);
    const leaving = line.slice(0, verdicts.length);
    if (leaving.reduce((size, { bytes }) => size + bytes, 0) > room)
      return { events: [], result: HEAVY };
    const fires = await Promise.all(leaving.map((waiting) => this.fireOf(workspaceId, waiting)));
    // The horizon can fall back behind a fire whose own check is spent: commits overtake each other.
    const more =
      leaving.length === line.length && (line.length < all.length || line.length === TURN_SIZE);
    const result = more ? now : againAt;
    if (fires.length === 0) return { events: [], result };
    if (kind === 'debounce') return { events: merge(fires), result: now };
    const moves = fires.map((fire, index) =>
      (verdicts[index] === 'pass' ? pass : skip)(fire, leaving[index]?.version ?? 0),
    );
    const counted = verdicts
      .filter((verdict) => verdict === 'pass')
      .map((_, index): NewEvent => ({
        stream,
        version: passes + index + 1,
        type: 'playbus.lane.passed',
      }));
    return { events: [...moves, ...counted], result };
  }

  private async throttle(
    line: InLine<'throttle'>[],
    { workspaceId, stream, passes }: { workspaceId: string; stream: string; passes: number },
    now: number,
  ): Promise<Turn> {
    const limits = [...new Set(line.map(({ gate }) => gate.limit))];
    const wanted = limits
      .flatMap((limit) => line.map((_, index) => limit - index))
      .filter((back) => back >= 1 && back <= passes);
    const starts = await Promise.all(
      wanted.map(async (back): Promise<[number, number]> => {
        const start = await this.log.find(workspaceId, { stream, version: passes + 1 - back });
        return [back, Date.parse(start?.time ?? '')];
      }),
    );
    const byAge = new Map(starts);
    return throttleTurn(line, (back) => byAge.get(back), now);
  }

  private async fireOf(workspaceId: string, { runId, version }: Waiting): Promise<HeldFire> {
    const logged = await this.log.find<HeldFire>(workspaceId, {
      stream: fireStream(runId),
      version,
    });
    if (!logged) throw new Error(`The fire of the run ${runId} is not in the log.`);
    // A turn is committed in nobody's name, so each fire carries its own origin.
    return { agentId: logged.actor.agentId, ...logged.detail };
  }

  /** Only as much of each line as one turn can use, so that a long one costs no more than a short. */
  private read(lanes: string[]): Promise<Standing[]> {
    return this.connection.query<Standing>(
      'lane-standings',
      `SELECT (SELECT count(*) FROM triggering.held_fires WHERE place = wanted.lane) AS "placesTaken",
         coalesce((SELECT json_agg(line ORDER BY position, at) FROM (
           SELECT run_id AS "runId", gate, position, at, bytes, version FROM triggering.held_fires
           WHERE lane = wanted.lane ORDER BY position, at
           LIMIT coalesce((
             SELECT CASE WHEN gate->>'kind' = 'debounce' THEN $2 ELSE ${TURN_SIZE} END
             FROM triggering.held_fires WHERE lane = wanted.lane ORDER BY position, at LIMIT 1
           ), 0)
         ) AS line), '[]') AS line
       FROM unnest($1::uuid[]) WITH ORDINALITY AS wanted(lane, ordinality)
       ORDER BY ordinality`,
      [lanes, this.settings.limits.batchEvents],
    );
  }
}
