import { type SimulatedAction, type SimulatedChange, stringifyJson } from '@playbus/contracts';

export type Side = 'before' | 'after';

/** From the closest likeness to the loosest. Actions that share the first are the same. */
const LIKENESSES: ((action: SimulatedAction) => unknown[])[] = [
  ({ at, outcome, verb, args, ownerId, guardrail }): unknown[] => [
    ...[at, outcome, verb, args, guardrail],
    outcome !== 'performed' && ownerId,
  ],
  ({ verb, recipients, nodeId, reasoning }): unknown[] => [
    verb,
    recipients,
    nodeId,
    reasoning.records,
  ],
  ({ verb, recipients }): unknown[] => [verb, recipients],
  ({ verb, nodeId, reasoning }): unknown[] => [verb, nodeId, reasoning.records],
];

/** Pairs what two versions did about one event or tick. Gives the pairs that differ, in time order. */
function differences(actions: Record<Side, SimulatedAction[]>): {
  changes: SimulatedChange[];
  unchanged: number;
} {
  let { before: olds, after: news } = actions;
  const changes: SimulatedChange[] = [];
  let unchanged = 0;
  for (const traits of LIKENESSES) {
    if (olds.length === 0 || news.length === 0) break;
    const free = new Map<string, SimulatedAction[]>();
    for (const action of olds.toReversed()) {
      const key = stringifyJson(traits(action));
      if (!free.get(key)?.push(action)) free.set(key, [action]);
    }
    news = news.filter((after) => {
      const before = free.get(stringifyJson(traits(after)))?.pop();
      if (before && traits === LIKENESSES[0]) unchanged++;
      else if (before) changes.push({ change: 'changed', at: after.at, before, after });
      return !before;
    });
    const left = new Set([...free.values()].flat());
    olds = olds.filter((action) => left.has(action));
  }
  for (const before of olds) changes.push({ change: 'removed', at: before.at, before });
  for (const after of news) changes.push({ change: 'added', at: after.at, after });
  return { changes: changes.sort((a, b) => Date.parse(a.at) - Date.parse(b.at)), unchanged };
}

/** Holds each root's actions only until neither version can add to them. */
export class Differences {
  readonly counts = { added: 0, removed: 0, changed: 0, unchanged: 0 };
  private readonly byRoot = new Map<string, Record<Side, SimulatedAction[]>>();
  private readonly ended = new Set<string>();

  constructor(private readonly keep: (change: SimulatedChange) => void) {}

  add(side: Side, rootId: string, action: SimulatedAction): void {
    const actions = this.byRoot.get(rootId) ?? { before: [], after: [] };
    actions[side].push(action);
    this.byRoot.set(rootId, actions);
  }

  /** One version has finished with this root. */
  end(rootId: string): void {
    this.ended.add(rootId);
  }

  /** Call it between instants, when both versions have met the same events and ticks. */
  settle(isUnderWay: (rootId: string) => boolean): void {
    for (const rootId of this.ended) if (!isUnderWay(rootId)) this.compare(rootId);
    this.ended.clear();
  }

  settleAll(): void {
    for (const rootId of this.byRoot.keys()) this.compare(rootId);
  }

  private compare(rootId: string): void {
    const actions = this.byRoot.get(rootId);
    if (!actions) return;
    this.byRoot.delete(rootId);
    const { changes, unchanged } = differences(actions);
    this.counts.unchanged += unchanged;
    for (const change of changes) {
      this.counts[change.change]++;
      this.keep(change);
    }
  }
}
