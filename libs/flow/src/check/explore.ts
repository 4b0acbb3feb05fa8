// Decides which paths are walked: all of them if they are few, and else enough to show everything.
import type { Outline, Way } from './outline';
import type { Stage } from './stage';
import { Compass, type Goal } from './steering';
import { type Finding, isReply, Walk } from './walk';

const MAX_PATHS = 256;
/** Also counts those that are dropped because they repeat themselves. */
const MAX_WALKS = 2000;
/** For enumerating, and again for looking for problems. It keeps either to about a second. */
const MAX_STEPS = 150_000;

export function keyOf(finding: Finding): string {
  const what = 'read' in finding ? finding.read.origin : '';
  return `${finding.code} ${finding.outline.node.id} ${what}`;
}

/** Work that yields after each walk, so that whoever drives it can let others have the thread. */
export type Paced<Result> = Generator<void, Result>;

export function* explore(stage: Stage): Paced<{ walks: Walk[]; exhaustive: boolean }> {
  const { walks: enumerated, exhaustive } = yield* enumerate(stage);
  const walks: Walk[] = [];
  const covered = new Set<Way>();
  const found = new Set<string>();
  const keep = (walk: Walk, always = false): void => {
    const before = covered.size + found.size;
    for (const way of walk.ways) covered.add(way);
    for (const finding of walk.findings) found.add(keyOf(finding));
    if (always || covered.size + found.size > before) walks.push(walk);
  };
  if (exhaustive) {
    for (const walk of enumerated) if (!walk.repeats) keep(walk, true);
    for (const walk of enumerated) if (walk.repeats) keep(walk);
  }
  const compass = new Compass(stage.outlines, covered);
  const steer = (goal: Goal): Walk => new Walk(stage, compass.towards(goal)).run();
  for (const target of stage.outlines) {
    for (const way of target.ways) if (!covered.has(way)) yield keep(steer({ target, way }));
  }
  if (exhaustive) return { walks: walks.length > 0 ? walks : enumerated, exhaustive };
  let steps = 0;
  for (const goal of suspicions(stage)) {
    const walk = steer(goal);
    yield keep(walk);
    if ((steps += walk.steps.length) > MAX_STEPS) break;
  }
  for (const walk of enumerated) keep(walk);
  return { walks, exhaustive };
}

/** Depth first. Each walk repeats the choices of the one before, up to the last that has another. */
function* enumerate(stage: Stage): Paced<{ walks: Walk[]; exhaustive: boolean }> {
  const walks: Walk[] = [];
  const trail: { index: number; count: number }[] = [];
  let paths = 0;
  let steps = 0;
  while (paths < MAX_PATHS && walks.length < MAX_WALKS && steps < MAX_STEPS) {
    let depth = 0;
    const walk = new Walk(stage, (_outline, possible) => {
      const { index } = (trail[depth++] ??= { index: 0, count: possible.length });
      return possible[index] as Way;
    }).run();
    walks.push(walk);
    paths += walk.repeats ? 0 : 1;
    steps += walk.steps.length;
    trail.length = trail.findLastIndex(({ index, count }) => index + 1 < count) + 1;
    const last = trail.at(-1);
    if (!last) return { walks, exhaustive: true };
    last.index += 1;
    yield;
  }
  return { walks, exhaustive: false };
}

/** The walks most likely to show a problem: to a read around all that fill it, and to a quiet end. */
function* suspicions({ outlines, speeches, isHeard }: Stage): Generator<Goal> {
  if (isHeard) {
    const quietOf = new Set(outlines.filter((one) => isReply(speeches.get(one)?.kind)));
    yield { quietOf };
    for (const target of outlines) if (target.kind.type === 'ask') yield { target, quietOf };
  }
  for (const target of outlines) {
    const needed = target.reads.filter(({ needed, from }) => needed && from !== 'elsewhere');
    for (const { from, name } of new Map(needed.map((read) => [read.origin, read])).values()) {
      const supplies = ({ node, fills }: Outline): boolean =>
        from === 'step' ? node.id === name : fills.includes(name);
      yield { target, around: new Set(outlines.filter(supplies)) };
    }
  }
}
