// One path. The interpreter decides which step is due, and each step's stand-in ends it at once.
import { type CheckedPath, type Json, type JsonObject, MASK } from '@playbus/contracts';
import { type Decision, done, fail, hasPlaceholder } from '@playbus/steps';
import { progress } from '../interpreter/progress';
import type { Edge } from '../model';
import { Rehearsal, rehearse } from '../rehearsal/rehearsal';
import { Knowledge } from './knowledge';
import { acts, type Outline, type Way } from './outline';
import type { Read } from './reads';
import { show } from './speech';
import type { Stage } from './stage';

export type Finding =
  | { code: 'unfilled_variable' | 'missing_output'; outline: Outline; read: Read; sure: boolean }
  | { code: 'silent_end' | 'endless_loop'; outline: Outline };

/** Picks the way on. One that is not among those `possible` makes the path unlikely. */
export type Chooser = (outline: Outline, possible: Way[]) => Way;

export class Walk {
  readonly choices: CheckedPath['choices'] = [];
  readonly steps: CheckedPath['steps'] = [];
  readonly sees: CheckedPath['sees'] = [];
  readonly ways = new Set<Way>();
  /** Each with the number of choices that had been made. */
  readonly findings: (Finding & { after: number })[] = [];
  ending!: Pick<CheckedPath, 'status' | 'message' | 'error'>;
  unlikely = false;
  /** It was about to take a jump for the second time. */
  repeats = false;
  private readonly knowledge: Knowledge;
  /** How many choices had been open when each jump was taken. */
  private readonly jumps = new Map<Edge, number>();
  private open = 0;
  private hasSpoken = false;
  private hasAsked = false;
  private hasActed = false;
  private last?: Outline;

  constructor(
    private readonly stage: Stage,
    private readonly choose: Chooser,
  ) {
    this.knowledge = new Knowledge(stage.tests, stage.declared);
  }

  run(): this {
    this.stage.play = (outline): Decision => this.play(outline);
    const run = new Rehearsal(this.stage.flow, { trigger: {} }, 0);
    rehearse(run, () => undefined);
    const { status, message = null, error = null } = progress(run.state);
    this.ending = { status: this.repeats ? 'running' : status, message, error };
    // A deed is answer enough, unless the person has been drawn into a conversation.
    const isAnswered = this.hasSpoken || (this.hasActed && !this.hasAsked);
    const isSilent = this.ending.status === 'completed' && !isAnswered;
    if (isSilent && this.stage.isHeard && this.last)
      this.find({ code: 'silent_end', outline: this.last });
    return this;
  }

  private play(outline: Outline): Decision {
    const { node, kind } = outline;
    this.last = outline;
    this.checkReads(outline);
    const way = this.pick(outline);
    const status = way.fails ? 'failed' : 'completed';
    this.steps.push({ nodeId: node.id, kind: kind.type, status });
    if (way.jump && this.wouldRepeat(outline, way.jump)) return { ...done(null), ends: true };
    const decision = way.fails ? this.failure(outline, way) : this.success(outline, way);
    this.knowledge.ran(node.id, status);
    return decision;
  }

  private checkReads(outline: Outline): void {
    for (const read of outline.reads) {
      const lack = read.needed && this.knowledge.lacks(read);
      const code = read.from === 'step' ? 'missing_output' : 'unfilled_variable';
      if (lack) this.find({ code, outline, read, sure: lack === 'surely' });
    }
  }

  private pick(outline: Outline): Way {
    const { knowledge } = this;
    const { ways, reads, node } = outline;
    const test = this.stage.tests.of(outline);
    const allowed = ways.filter(({ name, handle }) => {
      if (test && handle !== undefined) return knowledge.allows(test, handle);
      // A test of the same query or variable, such as of its count, may have made sure of items.
      return name !== 'empty' || !reads.some((read) => knowledge.wasTested(read));
    });
    const possible = allowed.length > 0 ? allowed : ways;
    const way = this.choose(outline, possible);
    this.ways.add(way);
    if (possible.length > 1) this.open += 1;
    if (ways.length > 1) this.choices.push({ nodeId: node.id, taken: way.name });
    this.unlikely ||= !possible.includes(way);
    if (test && way.handle !== undefined) knowledge.learn(test, way.handle);
    return way;
  }

  private wouldRepeat(outline: Outline, jump: Edge): boolean {
    const before = this.jumps.get(jump);
    this.jumps.set(jump, this.open);
    if (before === this.open) this.find({ code: 'endless_loop', outline });
    this.repeats = before !== undefined;
    return this.repeats;
  }

  private failure(outline: Outline, { name, fails }: Way): Decision {
    const { kind, source } = outline;
    if (kind.type === 'fail') return fail('failed', this.show(source.message ?? ''));
    if (fails === 'error') return fail('failed', '<error>');
    if (name === 'blocked') return { ...fail('guard_failed', '<check>'), blocked: true };
    this.speak(outline);
    const rejection = { blocked: true, rejected: true, excused: true } as const;
    return { ...fail('proposal_rejected', 'Its proposal was rejected.'), ...rejection };
  }

  private success(outline: Outline, { name, handle }: Way): Decision {
    const { kind, source, fills } = outline;
    if (kind.type === 'loop') return { type: 'repeat', items: name === 'items' ? [null] : [] };
    if (kind.type === 'ask' && !source.always && this.hasValue(fills[0] as string))
      return done(null);
    const message = this.speak(outline);
    this.hasAsked ||= kind.type === 'ask';
    this.hasActed ||= acts(outline);
    if (kind.type === 'guard') this.knowledge.vouchFor(outline.reads);
    this.fill(outline);
    if (kind.type !== 'end')
      return { ...done(null), handle, message: kind.type === 'say' ? message : undefined };
    // Data for the run above is an answer too.
    this.hasSpoken ||= typeof source.result === 'object' && source.result !== null;
    return { ...done(null), message, ends: true };
  }

  private hasValue(name: string): boolean {
    const value = this.knowledge.shown.get(name);
    if (value !== undefined) return value !== null && value !== '';
    return (this.stage.declared.get(name)?.input.default ?? '') !== '';
  }

  private fill({ kind, source, fills }: Outline): void {
    const filled = fills.map((name) => {
      const declared = this.stage.declared.get(name);
      const written = kind.type === 'set' ? (source.variables as JsonObject)[name] : undefined;
      if (written === undefined) {
        const candidates = declared?.candidates?.filter((one) => one !== undefined);
        return { name, shown: declared?.input.secure ? MASK : `<${name}>`, candidates };
      }
      if (typeof written === 'object' && written !== null) return { name, shown: `<${name}>` };
      if (!hasPlaceholder(written)) return { name, shown: written, candidates: [written] };
      return {
        name,
        shown: /^(\{\{|\$\{)[^{}]*\}+$/.test(written) ? `<${name}>` : this.show(written),
      };
    });
    for (const { name, shown, candidates } of filled) this.knowledge.fill(name, shown, candidates);
  }

  private speak(outline: Outline): string | undefined {
    const speech = this.stage.speeches.get(outline);
    if (!speech) return undefined;
    const text = this.show(speech.text);
    this.sees.push({ ...speech, text });
    if (outline.kind.type === 'ask') this.hasSpoken = false;
    else this.hasSpoken ||= isReply(speech.kind);
    return text;
  }

  private show(written: Json): string {
    return show(written, this.knowledge.shown);
  }

  private find(finding: Finding): void {
    if (!this.unlikely) this.findings.push({ ...finding, after: this.choices.length });
  }
}

export function isReply(kind: CheckedPath['sees'][number]['kind'] | undefined): boolean {
  return kind === 'say' || kind === 'end' || kind === 'message';
}
