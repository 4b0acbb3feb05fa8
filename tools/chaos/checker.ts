// Each guarantee is a pure function from the evidence to its violations.
import type { RunStatus } from '@playbus/contracts';
import type { Call, Evidence, LoggedRun } from './evidence';
import { CONCURRENCY, type Item, type Kind } from './plan';

type Guarantee = (evidence: Evidence) => string[];

/** How a run may end, beside `completed`. */
const STOPPED: Partial<Record<Kind, RunStatus>> = {
  rate: 'blocked_by_policy',
  throttle: 'skipped',
};
const WRITES: Partial<Record<Kind, string[]>> = {
  write: ['entity'],
  entity: ['entity'],
  agent: ['entity'],
  rate: ['notification'],
  probe: ['entity', 'notification'],
};

function grouped<Value>(values: Value[], keyOf: (value: Value) => string): Map<string, Value[]> {
  const groups = new Map<string, Value[]>();
  for (const value of values) {
    const key = keyOf(value);
    if (!groups.get(key)?.push(value)) groups.set(key, [value]);
  }
  return groups;
}

function repeats(names: string[]): string[] {
  return [...grouped(names, String)]
    .filter(([, same]) => same.length > 1)
    .map(([name, same]) => `${name}: ${same.length} times`);
}

function placeOf({ id, step }: Call): string {
  return `${id} ${step}`;
}

function attempts({ id, steps }: LoggedRun): string[] {
  return steps.filter(({ type }) => type === 'attempted').map(({ node }) => `${id} ${node}`);
}

function isUnfinished({ status }: LoggedRun): boolean {
  return status === 'running' || status.startsWith('waiting');
}

function isRejected({ kind, lane }: Item): boolean {
  return kind === 'approval' && lane === 0;
}

/** How many pieces of work of this kind got as far as their last call. */
function passed({ calls }: Evidence, kind: Kind): number {
  return new Set(calls.map(({ id }) => id).filter((id) => id.startsWith(`${kind}-`))).size;
}

function eventsWithoutRun({ sent, runs }: Evidence): string[] {
  const started = new Set(runs.map(({ id }) => id));
  return sent
    .filter(({ id, acknowledged }) => acknowledged && !started.has(id))
    .map(({ id }) => id);
}

function repeatedSteps({ runs, calls, turns, writes }: Evidence): string[] {
  const goneOn = runs.flatMap(({ id, steps }) =>
    steps
      .filter(
        ({ type, node }, index) =>
          type === 'completed' && steps.findLastIndex((later) => later.node === node) > index,
      )
      .map(({ node }) => `${id} ${node} went on after it had completed`),
  );
  // An attempt is logged before it is made. Of an agent's, at least one is its call of the verb.
  const logged = grouped(runs.flatMap(attempts), String);
  const seen = [...calls.map(placeOf), ...[...turns, ...new Set(turns)].map((id) => `${id} agent`)];
  const unlogged = [...grouped(seen, String)]
    .filter(([place, same]) => same.length > (logged.get(place)?.length ?? 0))
    .map(([place]) => `${place} was performed more often than it was attempted`);
  return [...goneOn, ...unlogged, ...repeats(writes)];
}

function callsUnderOtherKeys({ calls }: Evidence): string[] {
  const varying = (by: (call: Call) => string, what: (call: Call) => string): string[] =>
    [...grouped(calls, by)]
      .filter(([, same]) => new Set(same.map(what)).size > 1)
      .map(([name]) => name);
  return [
    ...varying(placeOf, ({ key }) => key).map((place) => `${place} came under several keys`),
    ...varying(
      ({ key }) => key,
      ({ body }) => body,
    ).map((key) => `${key} came with several bodies`),
  ];
}

/** A run holds its place at least from the first arrival of one call to that of the other. */
function crowdedLanes({ sent, calls }: Evidence): string[] {
  const lanes = new Map(
    sent.filter(({ kind }) => kind === 'concurrency').map(({ id, lane }) => [id, lane]),
  );
  const inside = new Map<number, number>();
  return [...grouped(calls, placeOf).values()].flatMap(([call]) => {
    const lane = call && lanes.get(call.id);
    if (!call || lane === undefined) return [];
    const count = (inside.get(lane) ?? 0) + (call.step === 'first' ? 1 : -1);
    inside.set(lane, count);
    return count > CONCURRENCY ? [`${count} runs at once in lane ${lane}, with ${call.id}`] : [];
  });
}

function exceededLimits(evidence: Evidence): string[] {
  const { plan, sent, calls } = evidence;
  const rejected = new Set(sent.filter(isRejected).map(({ id }) => id));
  return [
    ...crowdedLanes(evidence),
    ...Object.entries(plan.limits)
      .filter(([kind, limit]) => passed(evidence, kind as Kind) > limit)
      .map(
        ([kind, limit]) =>
          `${passed(evidence, kind as Kind)} runs passed the ${kind} limit of ${limit}`,
      ),
    ...calls.filter(({ id }) => rejected.has(id)).map(({ id }) => `${id} went on, though rejected`),
  ];
}

function stuckWork({ runs, undelivered }: Evidence): string[] {
  return [
    ...runs.filter(isUnfinished).map(({ id, status }) => `${id} is ${status}`),
    ...undelivered,
  ];
}

/** The minimum is everything: a fault may delay work, but is no reason for it to fail. */
function workNotDone(evidence: Evidence): string[] {
  const { plan, sent, runs, calls, writes } = evidence;
  const runOf = new Map(runs.map((run) => [run.id, run]));
  const done = new Set([...calls.map(placeOf), ...writes]);
  const shortfalls = sent.flatMap((item) => {
    const { id, kind, acknowledged } = item;
    const run = runOf.get(id);
    if (!acknowledged) return `${id} was never acknowledged`;
    // Other guarantees name these.
    if (!run || isUnfinished(run)) return [];
    if (run.status === (isRejected(item) ? 'rejected' : STOPPED[kind])) return [];
    if (run.status !== 'completed') return `${id} is ${run.status}: ${run.error}`;
    const wanted = [`${id} last`, ...(WRITES[kind] ?? []).map((what) => `${what} ${id}`)];
    return wanted.filter((deed) => !done.has(deed)).map((deed) => `${deed} is missing`);
  });
  const unused = Object.entries(plan.limits).flatMap(([kind, limit]) => {
    const due = Math.min(limit, plan.items.filter((item) => item.kind === kind).length);
    return passed(evidence, kind as Kind) < due
      ? `fewer than ${due} runs passed the ${kind} limit`
      : [];
  });
  return [...shortfalls, ...unused];
}

const GUARANTEES = {
  'every acknowledged event has its run': eventsWithoutRun,
  'no event has a second run': ({ runs }): string[] => repeats(runs.map(({ id }) => id)),
  'no finished step is repeated': repeatedSteps,
  'a call is repeated only under its key': callsUnderOtherKeys,
  'no limit is exceeded': exceededLimits,
  'no run is stuck': stuckWork,
  'projections equal the log': ({ differences }): string[] => differences,
  'all the work is completed': workNotDone,
  'answers are 2xx, 429 or 503': ({ badAnswers }): string[] => badAnswers,
  'no process ends by itself': ({ crashed }): string[] => crashed,
} satisfies Record<string, Guarantee>;

/** The violations of each guarantee. None of them depends on how fast the machine is. */
export function check(evidence: Evidence): Record<string, string[]> {
  return Object.fromEntries(
    Object.entries(GUARANTEES).map(([name, judge]) => [name, judge(evidence)]),
  );
}
