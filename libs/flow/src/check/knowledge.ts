// What is known at one point of one path.
import type { Json } from '@playbus/contracts';
import type { Input } from '../definitions/inputs';
import { originOf, type Read } from './reads';
import type { Candidates, Test, Tests } from './tests';

/** What Check assumes of a declared variable as a run starts. */
export interface Declared {
  input: Input;
  /** `given`: a run always has it. `optional`: one may be started without it. */
  start: 'given' | 'optional';
  /** All that its type allows, if those are few. */
  candidates?: Candidates;
}

interface Origin {
  /** By the rest of the path. */
  values: Map<string, Candidates>;
  /** Tells apart the values that it has had. */
  serial: number;
  tested?: true;
}

const MISSING: Candidates = [undefined];

export class Knowledge {
  /** What stands for each variable that a step has filled. */
  readonly shown = new Map<string, Json>();
  private readonly outcomes = new Map<string, 'completed' | 'failed'>();
  private readonly origins = new Map<string, Origin>();
  private readonly answers = new Map<string, string>();
  private serial = 0;

  constructor(
    private readonly tests: Tests,
    private readonly declared: ReadonlyMap<string, Declared>,
  ) {}

  fill(name: string, shown: Json, candidates?: Candidates): void {
    this.shown.set(name, shown);
    const origin = originOf('variable', name);
    this.origins.delete(origin);
    if (candidates) this.originAt(origin).values.set('', candidates);
  }

  ran(nodeId: string, outcome: 'completed' | 'failed'): void {
    this.outcomes.set(nodeId, outcome);
    this.origins.delete(originOf('step', nodeId));
  }

  /** `maybe`: only a starting value would supply it, and no test has looked for one. */
  lacks(read: Read): 'surely' | 'maybe' | undefined {
    const { from, name, within } = read;
    if (from === 'step') {
      const outcome = this.outcomes.get(name);
      const isAboutFailure = ['', 'error', 'code'].includes(within);
      return outcome === 'completed' || (outcome && isAboutFailure) ? undefined : 'surely';
    }
    if (from !== 'variable' || this.shown.has(name)) return undefined;
    const start = this.declared.get(name)?.start;
    if (!start) return 'surely';
    return start === 'optional' && !this.wasTested(read) ? 'maybe' : undefined;
  }

  wasTested({ origin }: Read): boolean {
    return this.origins.get(origin)?.tested === true;
  }

  /** A guard has passed, and may have made sure of what it read. */
  vouchFor(reads: Read[]): void {
    for (const { origin } of reads) this.originAt(origin).tested = true;
  }

  /** A handle is ruled out only if the candidates could have led there, and now cannot. */
  allows(test: Test, handle: string): boolean {
    if (test.volatile) return true;
    const earlier = this.answers.get(this.questionOf(test));
    if (earlier !== undefined) return earlier === handle;
    const now = test.narrow(this.candidatesOf(test));
    if (!now?.size || now.has(handle)) return true;
    const isSettled = test.reads.every((read) => this.lacks(read) === 'surely');
    if (isSettled) return false;
    return !test.narrow(test.reads.map((read) => this.tests.candidatesOf(read)))?.has(handle);
  }

  learn(test: Test, handle: string): void {
    this.vouchFor(test.reads);
    if (test.volatile) return;
    this.answers.set(this.questionOf(test), handle);
    const narrowed = test.narrow(this.candidatesOf(test))?.get(handle);
    narrowed?.forEach((candidates, index) => {
      const { origin, within } = test.reads[index] as Read;
      this.originAt(origin).values.set(within, candidates);
    });
  }

  private candidatesOf({ reads }: Test): Candidates[] {
    return reads.map((read) => {
      if (this.lacks(read) === 'surely') return MISSING;
      const isWhole = read.from === 'variable' && read.within === '' && !this.shown.has(read.name);
      const declared = isWhole ? this.declared.get(read.name)?.candidates : undefined;
      const known = this.originAt(read.origin).values.get(read.within);
      return known ?? declared ?? this.tests.candidatesOf(read);
    });
  }

  private questionOf({ question, reads }: Test): string {
    return `${reads.map(({ origin }) => this.originAt(origin).serial).join()} ${question}`;
  }

  private originAt(key: string): Origin {
    const origin = this.origins.get(key) ?? { values: new Map(), serial: this.serial++ };
    this.origins.set(key, origin);
    return origin;
  }
}
