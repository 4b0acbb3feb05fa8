// Steers a walk to a step by the shortest way, and takes what is still uncovered as it passes.
import type { Outline, Way } from './outline';
import type { Chooser } from './walk';

export interface Goal {
  target?: Outline;
  /** To be taken at the target. */
  way?: Way;
  /** To be avoided before the target. */
  around?: ReadonlySet<Outline>;
  /** To be avoided after it. */
  quietOf?: ReadonlySet<Outline>;
}

/** `null` is the run's completion. */
type Place = Outline | null;
type Distances = Map<Place, number>;

export class Compass {
  private readonly before = new Map<Place, Outline[]>();
  private readonly toEnd: Distances;

  constructor(
    outlines: Outline[],
    private readonly covered: ReadonlySet<Way>,
  ) {
    for (const outline of outlines) {
      for (const next of outline.ways.flatMap((way) => way.next)) {
        if (!this.before.get(next)?.push(outline)) this.before.set(next, [outline]);
      }
    }
    this.toEnd = this.distancesTo(null);
  }

  towards({ target, way, around, quietOf }: Goal): Chooser {
    const toTarget = target && this.distancesTo(target, around);
    const toQuietEnd = quietOf && this.distancesTo(null, quietOf);
    const taken = new Set<Way>();
    let hasArrived = !target;
    const pick: Chooser = (outline, possible) => {
      if (outline === target && !hasArrived) {
        hasArrived = true;
        if (way) return way;
      }
      if (hasArrived) {
        const quiet = toQuietEnd && this.best(possible, toQuietEnd, taken);
        return quiet ?? this.best(possible, this.toEnd, taken) ?? (possible[0] as Way);
      }
      const direct = this.best(possible, toTarget as Distances, taken);
      // Only to show a branch is it worth going against what the path knows.
      const forced = way && this.best(outline.ways, toTarget as Distances, taken);
      return direct ?? forced ?? possible.find(({ fails }) => !fails) ?? (possible[0] as Way);
    };
    return (outline, possible) => {
      const chosen = pick(outline, possible);
      taken.add(chosen);
      return chosen;
    };
  }

  /** Of the ways that lead there at all. */
  private best(ways: Way[], distances: Distances, taken: Set<Way>): Way | undefined {
    let nearest: Way | undefined;
    let least = Infinity;
    for (const way of ways) {
      const distance = Math.min(...way.next.map((next) => distances.get(next) ?? Infinity));
      if (distance < Infinity && !this.covered.has(way) && !taken.has(way)) return way;
      if (distance < least) [nearest, least] = [way, distance];
    }
    return nearest;
  }

  private distancesTo(goal: Place, avoided?: ReadonlySet<Outline>): Distances {
    const distances: Distances = new Map([[goal, 0]]);
    for (const [place, distance] of distances) {
      for (const earlier of this.before.get(place) ?? []) {
        if (!distances.has(earlier) && !avoided?.has(earlier)) distances.set(earlier, distance + 1);
      }
    }
    return distances;
  }
}
