import type { RunnableKind, Seen } from '@playbus/contracts';
import type { Decision } from '@playbus/steps';
import type { Checked } from '../definitions/check-definition';
import type { Input } from '../definitions/inputs';
import type { Flow } from '../model';
import type { Declared } from './knowledge';
import { type Outline, outlinesOf } from './outline';
import { speechOf } from './speech';
import { type Candidates, Tests } from './tests';

/** A flow whose steps have been replaced by stand-ins. It is of no use for anything else afterwards. */
export class Stage {
  readonly outlines: Outline[];
  readonly tests: Tests;
  readonly declared: ReadonlyMap<string, Declared>;
  readonly speeches = new Map<Outline, Seen>();
  /** A person starts it, and expects to be told something. */
  readonly isHeard: boolean;
  /** Set by the walk that is under way. */
  play!: (outline: Outline) => Decision;

  constructor(
    readonly flow: Flow,
    kind: RunnableKind,
    { runnable, triggers }: Checked,
  ) {
    this.outlines = outlinesOf(flow.root);
    this.tests = new Tests(this.outlines);
    const filled = new Set(this.outlines.flatMap(({ fills }) => fills));
    const given = new Set(
      triggers.flatMap((one) => (one.type === 'manual' ? [] : Object.keys(one.params ?? {}))),
    );
    this.declared = new Map(
      runnable.inputs.map((input): [string, Declared] => {
        const { name, required } = input;
        // One that no step fills is there to be given. Validation says so if that is in doubt.
        const isGiven =
          required || (input.default ?? null) !== null || given.has(name) || !filled.has(name);
        const start = isGiven ? 'given' : 'optional';
        return [name, { input, start, candidates: candidatesOf(input) }];
      }),
    );
    for (const outline of this.outlines) {
      const speech = speechOf(outline);
      if (speech) this.speeches.set(outline, speech);
      this.standIn(outline);
    }
    const talks = this.outlines.some(
      (one) => ['ask', 'say', 'end'].includes(one.kind.type) && this.speeches.has(one),
    );
    const isByHand = triggers.length === 0 || triggers.some(({ type }) => type === 'manual');
    const onlyComputes = runnable.verbs.length === 0 && this.outlines.every(isSteering);
    this.isHeard = kind === 'playbook' && isByHand && (talks || onlyComputes);
    // A walk takes each jump once, so these have nothing to stop.
    flow.precondition = flow.maxSteps = undefined;
    flow.limits = { ...flow.limits, steps: Infinity };
  }

  private standIn(outline: Outline): void {
    const { node, kind } = outline;
    node.excuse = undefined;
    node.resolve = (): Record<string, never> => ({});
    node.behaviour = { type: kind.type, plan: (): Decision => this.play(outline) };
  }
}

function isSteering({ kind, source }: Outline): boolean {
  return kind.type === 'end' ? typeof source.result !== 'object' : kind.steers === true;
}

function candidatesOf({
  type,
  options,
  required,
  default: fallback,
}: Input): Candidates | undefined {
  const values = type === 'boolean' ? [true, false] : type === 'choice' ? options : undefined;
  return values && (required || (fallback ?? null) !== null ? values : [...values, undefined]);
}
