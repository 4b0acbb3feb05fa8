import type { NewEvent, RunRequest } from '@playbus/contracts';
import {
  concurrencyTurn,
  debounceTurn,
  type Gate,
  type HeldFire,
  type InLine,
  merge,
  pass,
  skip,
  throttleTurn,
  type Turn,
} from '@playbus/firing';
import { Stop } from '../stop';
import type { Setting } from './setting';

/** How much of a line one turn looks at, so that a long one costs no more than a short. */
const TURN_SIZE = 100;

interface Lane {
  name: string;
  line: (InLine & { gate: Gate; fire: HeldFire })[];
  placesTaken: number;
  /** Under a throttle: its latest starts, oldest first, and when they no longer count. */
  starts: number[];
  forgetAt: number;
  turnAt?: number;
}

interface Exits {
  /** It has passed every gate, or `gate` has stopped it. */
  through(request: RunRequest, gate?: Gate): void;
  /** A debounce has given its event to another run. */
  joined(request: RunRequest, gate: Gate): void;
}

/** Flow control in memory, by the rules that triggering applies. */
export class Lanes {
  waiting = 0;
  private readonly lanes = new Map<string, Lane>();

  constructor(
    private readonly setting: Setting,
    private readonly exits: Exits,
  ) {}

  /** Takes what `submit`, or a gate that it has passed, has made of a fire. */
  enter({ detail }: NewEvent, left?: Gate): void {
    const fire = detail as HeldFire;
    const gate = (fire as Partial<HeldFire>).hold?.gates[0];
    if (!gate) return this.exits.through(fire, left);
    const { agenda, limits } = this.setting;
    if (++this.waiting > limits.items)
      throw new Stop(
        `More than ${limits.items} fires wait for their turn at once (PLAYBUS_MAX_ITEMS). ${gate.reason}`,
      );
    const name = gate.lane;
    const lane = this.lanes.get(name) ?? {
      name,
      line: [],
      placesTaken: 0,
      starts: [],
      forgetAt: 0,
    };
    this.lanes.set(name, lane);
    const length = lane.line.push({ gate, fire, at: agenda.now, bytes: fire.hold.bytes });
    if (length === 1 || (gate.kind === 'debounce' && length >= limits.batchEvents)) this.turn(lane);
  }

  /** A fire that had a place under a concurrency limit is done with it. */
  leave({ placed, queue = '' }: Partial<HeldFire>): void {
    const lane = placed && this.lanes.get(queue);
    if (!lane) return;
    lane.placesTaken--;
    this.setting.agenda.soon(() => this.turn(lane));
  }

  private turn(lane: Lane): void {
    const { agenda } = this.setting;
    for (let gate = lane.line[0]?.gate; gate; gate = lane.line[0]?.gate) {
      const { verdicts, againAt } = this.decide(lane, gate);
      const leaving = lane.line.splice(0, verdicts.length).map(({ fire }) => fire);
      this.waiting -= leaving.length;
      if (gate.kind === 'debounce') this.gather(leaving, gate);
      else leaving.forEach((fire, index) => this.move(lane, fire, verdicts[index] === 'pass'));
      if (againAt !== undefined) return this.turnAt(lane, againAt);
      if (verdicts.length === 0) return;
    }
    if (lane.forgetAt > agenda.now) this.turnAt(lane, lane.forgetAt);
    else if (lane.placesTaken === 0 && this.lanes.get(lane.name) === lane)
      this.lanes.delete(lane.name);
  }

  private decide({ line, starts, placesTaken }: Lane, { kind }: Gate): Turn {
    const { agenda, limits } = this.setting;
    if (kind === 'debounce') return debounceTurn(line as InLine<'debounce'>[], agenda.now, limits);
    const head = line.slice(0, TURN_SIZE);
    return kind === 'throttle'
      ? throttleTurn(head as InLine<'throttle'>[], (back) => starts.at(-back), agenda.now)
      : concurrencyTurn(head as InLine<'concurrency'>[], placesTaken);
  }

  private gather(burst: HeldFire[], gate: Gate): void {
    if (burst.length === 0) return;
    this.enter(merge(burst).at(-1) as NewEvent);
    for (const fire of burst.slice(0, -1)) this.exits.joined(fire, gate);
  }

  private move(lane: Lane, fire: HeldFire, passes: boolean): void {
    const gate = fire.hold.gates[0] as Gate;
    if (!passes) return this.enter(skip(fire, 0), gate);
    const { now } = this.setting.agenda;
    if (gate.kind === 'concurrency') lane.placesTaken++;
    if (gate.kind === 'throttle') {
      if (lane.starts.push(now) > 2 * gate.limit) lane.starts = lane.starts.slice(-gate.limit);
      lane.forgetAt = now + gate.periodMs;
    }
    this.enter(pass(fire, 0));
  }

  private turnAt(lane: Lane, at: number): void {
    if (lane.turnAt !== undefined && lane.turnAt <= at) return;
    lane.turnAt = at;
    this.setting.agenda.at(at, () => {
      if (lane.turnAt !== at) return;
      lane.turnAt = undefined;
      this.turn(lane);
    });
  }
}
