// Keeps a path consistent: after `total > 500` has held, `total > 100` holds too. Each value that
// tests read has a few candidates, made from the literals that it meets, and a choice narrows them.
import type { Json } from '@playbus/contracts';
import {
  children,
  compileCondition,
  compileValue,
  EvaluationFailure,
  type Expression,
  rewritePaths,
} from '@playbus/expressions';
import type { Outline } from './outline';
import type { Read } from './reads';

export type Candidates = readonly (Json | undefined)[];

/** By handle: the candidates of each value that can lead there. */
type Narrowed = Map<string, Candidates[]>;

const MAX_COMBINATIONS = 5000;
const ANY_VALUE: Candidates = [undefined, true, false, 0, 1, '', '\u0001'];
const FROM_THE_CLOCK = /_since_|age_(days|hours)/;

function keyOf({ origin, within }: Read): string {
  return `${origin} ${within}`;
}

function nodesOf(tree: Expression): Expression[] {
  return [tree, ...children(tree).flatMap(nodesOf)];
}

function around(value: Json): Json[] {
  return typeof value === 'number' ? [value - 1e-6, value, value + 1e-6] : [value];
}

/** The condition or the switch of one step. */
export class Test {
  /** Each value once. */
  readonly reads: Read[];
  readonly literals: Json[];
  /** The same for two tests that ask the same. */
  readonly question: string;
  /** It may come out otherwise though no step has changed what it reads. */
  readonly volatile: boolean;
  private readonly handleFor: (values: Candidates) => string | undefined;
  private readonly known = new Map<string, Narrowed | undefined>();
  private readonly numbers = new Map<Candidates, number>();

  constructor({ kind, written, reads, ways }: Outline) {
    const tree = written.trees[0]?.tree as Expression;
    this.reads = [...new Map(reads.map((read) => [keyOf(read), read])).values()];
    const keys = this.reads.map(keyOf);
    const places = new Map(reads.map((read) => [read.path, keys.indexOf(keyOf(read))]));
    const numbered = rewritePaths(tree, ({ path }) => ['values', places.get(path) ?? -1]);
    const cases = kind.type === 'switch' ? ways.flatMap(({ handle }) => handle ?? []) : [];
    const nodes = nodesOf(numbered);
    const literals = nodes.flatMap((node) => (node.kind === 'literal' ? node.value : []));
    const orders = nodes.some((node) => node.kind === 'compare' && /[<>]/.test(node.operator));
    const numeric = cases.map(Number).filter(Number.isFinite);
    this.literals = [...(orders ? literals.flatMap(around) : literals), ...cases, ...numeric];
    this.question = [kind.type, written.step.source.expression, ...cases].map(String).join('\n');
    this.volatile =
      nodes.some((node) => node.kind === 'now' || node.kind === 'today') ||
      reads.some(({ name, within }) => name === 'automation' || FROM_THE_CLOCK.test(within));
    const evaluate = kind.type === 'switch' ? compileValue(numbered) : compileCondition(numbered);
    this.handleFor = (values): string | undefined => {
      const value = evaluate({ lookup: () => values as Json[], now: 0 });
      if (value instanceof EvaluationFailure) return undefined;
      const expression = kind.type === 'switch' ? value : { holds: value };
      const decision = kind.plan({ expression, cases: cases.slice(0, -1) }, undefined as never);
      return decision.type === 'done' ? decision.handle : undefined;
    };
  }

  /** Nothing if there are too many combinations to try. */
  narrow(values: Candidates[]): Narrowed | undefined {
    const { numbers, known } = this;
    for (const one of values) if (!numbers.has(one)) numbers.set(one, numbers.size);
    const key = values.map((one) => numbers.get(one)).join();
    if (!known.has(key)) known.set(key, this.tryAll(values));
    return known.get(key);
  }

  private tryAll(values: Candidates[]): Narrowed | undefined {
    if (values.reduce((count, { length }) => count * length, 1) > MAX_COMBINATIONS)
      return undefined;
    const found = new Map<string, Set<Json | undefined>[]>();
    const combinations = values.reduce<Candidates[]>(
      (all, candidates) => all.flatMap((start) => candidates.map((one) => [...start, one])),
      [[]],
    );
    for (const combination of combinations) {
      const handle = this.handleFor(combination);
      if (handle === undefined) continue;
      const sets = found.get(handle) ?? values.map(() => new Set<Json | undefined>());
      found.set(handle, sets);
      combination.forEach((value, index) => sets[index]?.add(value));
    }
    return new Map([...found].map(([handle, sets]) => [handle, sets.map((set) => [...set])]));
  }
}

/** The tests of a flow. */
export class Tests {
  private readonly tests = new Map<Outline, Test>();
  private readonly candidates = new Map<string, Candidates>();

  constructor(outlines: Outline[]) {
    const literals = new Map<string, Set<Json | undefined>>();
    for (const outline of outlines) {
      const isTest = outline.kind.type === 'condition' || outline.kind.type === 'switch';
      if (!isTest || outline.ways[0]?.handle === undefined) continue;
      const test = new Test(outline);
      this.tests.set(outline, test);
      for (const key of test.reads.map(keyOf)) {
        const all = literals.get(key) ?? new Set(ANY_VALUE);
        literals.set(key, all);
        for (const literal of test.literals) all.add(literal);
      }
    }
    for (const [key, all] of literals) this.candidates.set(key, [...all]);
  }

  of(outline: Outline): Test | undefined {
    return this.tests.get(outline);
  }

  /** For a value of which nothing is known. */
  candidatesOf(read: Read): Candidates {
    return this.candidates.get(keyOf(read)) ?? ANY_VALUE;
  }
}
