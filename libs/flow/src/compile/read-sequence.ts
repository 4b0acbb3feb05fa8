// The shape of a `steps` list. Its nesting and its jumps become the edges of a graph.
import {
  didYouMean,
  isJsonObject,
  type Json,
  type JsonObject,
  type PathSegments,
} from '@playbus/contracts';
import type { Findings } from './context';
import type { Draft, DraftEdge, DraftStep } from './draft';
import { readSequenceStep } from './read-sequence-step';
import { checkStepId, generateIds, stepNumber, tooManySteps } from './step-ids';

/** An edge that leads to whichever step comes next. */
type LooseEnd = Pick<DraftEdge, 'source' | 'when' | 'handle'>;

export function readSequence(list: Json, findings: Findings): Draft | undefined {
  if (!Array.isArray(list)) {
    findings.error('steps_not_array', [], '"steps" must be a list.');
    return undefined;
  }
  return new SequenceReader(findings).read(list);
}

class SequenceReader {
  private readonly steps: DraftStep[] = [];
  private readonly edges: DraftEdge[] = [];
  private readonly numbered: Draft['numbered'] = [];
  private readonly ids = new Set<string>();
  /** The innermost loop around each step that is in one. */
  private readonly loops = new Map<DraftStep, DraftStep | undefined>();
  private overflows = false;

  constructor(private readonly findings: Findings) {}

  read(list: Json[]): Draft | undefined {
    const { steps, edges, numbered } = this;
    this.list(list, [], []);
    if (this.overflows) {
      tooManySteps([], this.findings);
      return undefined;
    }
    generateIds(steps, this.ids);
    for (const step of steps) if (step.kind?.type === 'goto') this.jump(step);
    return { steps, edges, entries: steps.slice(0, 1), numbered };
  }

  private list(
    list: Json | undefined,
    at: PathSegments,
    from: LooseEnd[],
    loop?: DraftStep,
  ): LooseEnd[] {
    if (list === undefined || list === null) return from;
    if (Array.isArray(list)) {
      return list.reduce<LooseEnd[]>(
        (ends, item, index) => this.step(item, [...at, index], ends, loop),
        from,
      );
    }
    const message = `"${String(at.at(-1))}" must be a list of steps.`;
    this.findings.error('invalid_field', at, message, 'Start each step with "- ".');
    return from;
  }

  private step(item: Json, at: PathSegments, from: LooseEnd[], loop?: DraftStep): LooseEnd[] {
    this.overflows ||= this.steps.length >= this.findings.context.limits.flowNodes;
    if (this.overflows) return [];
    const written = item === 'end' ? { end: null } : item;
    if (!isJsonObject(written)) {
      this.findings.error(
        'unknown_step_kind',
        at,
        'A step must be keys with values, such as "tool: fetch".',
      );
      return from;
    }
    const { word, ...content } = readSequenceStep(written, at, this.findings);
    const id =
      written.id === undefined
        ? undefined
        : checkStepId(written.id, [...at, 'id'], this.ids, this.findings);
    const step: DraftStep = {
      id: id ?? '',
      stem: id === undefined ? word : undefined,
      at,
      ...content,
    };
    this.steps.push(step);
    this.loops.set(step, loop);
    if (at.length === 1) this.numbered[at[0] as number] = step;
    for (const end of from) this.edges.push({ ...end, target: step, at });
    const ends = word === 'if' ? this.branches(step, written, loop) : this.exits(step, written);
    if ((written.on_error ?? null) === null) return ends;
    const failed: LooseEnd[] = [{ source: step, when: 'error' }];
    const handled = this.list(written.on_error, [...at, 'on_error'], failed, loop);
    // What follows a gate is what the approver refused.
    return step.kind?.showsNext ? ends : [...ends, ...handled];
  }

  private exits(source: DraftStep, written: JsonObject): LooseEnd[] {
    const { kind, at } = source;
    if (kind?.type === 'goto' || kind?.type === 'end' || kind?.type === 'fail') return [];
    if (kind?.type === 'loop') {
      this.require(source, written, 'do');
      this.list(written.do, [...at, 'do'], [{ source, when: 'body' }], source);
    }
    const handles = kind?.handles?.(source.source) ?? [undefined];
    return handles.map((handle) => ({ source, when: 'done', handle }));
  }

  private branches(source: DraftStep, written: JsonObject, loop?: DraftStep): LooseEnd[] {
    const { at } = source;
    this.require(source, written, 'then');
    const ends = [
      ...this.list(written.then, [...at, 'then'], [{ source, when: 'done', handle: 'yes' }], loop),
    ];
    let otherwise: LooseEnd[] = [{ source, when: 'done', handle: 'no' }];
    for (const [index, branch] of this.elifs(written.elif ?? [], [...at, 'elif']).entries()) {
      const first = this.steps.length;
      const all = this.step(branch, [...at, 'elif', index], otherwise, loop);
      otherwise = all.filter((end) => end.source === this.steps[first] && end.handle === 'no');
      ends.push(...all.filter((end) => !otherwise.includes(end)));
    }
    return [...ends, ...this.list(written.else, [...at, 'else'], otherwise, loop)];
  }

  private elifs(list: Json, at: PathSegments): Json[] {
    const isBranch = (one: Json): boolean =>
      isJsonObject(one) && 'if' in one && !('else' in one || 'elif' in one);
    if (Array.isArray(list) && list.every(isBranch)) return list;
    const hint = 'An "else" goes beside the first "if".';
    this.findings.error('invalid_field', at, '"elif" must be a list of "if" with "then".', hint);
    return [];
  }

  private require({ at }: DraftStep, written: JsonObject, key: string): void {
    if ((written[key] ?? null) !== null) return;
    this.findings.error('missing_field', [...at, key], `The step needs "${key}", a list of steps.`);
  }

  private jump(source: DraftStep): void {
    const written = source.fields.get('step');
    if (!written) return;
    const { at } = written;
    const name = typeof written.value === 'object' ? '' : `${written.value}`;
    const target =
      this.steps.find(({ id }) => id === name) ?? this.numbered[stepNumber(name) ?? -1];
    if (!target) {
      const hint = didYouMean(name, [...this.ids]) ?? 'Give the step to go to an "id".';
      this.findings.error('unknown_step', at, `There is no step "${name}" to go to.`, hint);
    } else if (this.loops.get(target) === this.loops.get(source)) {
      this.edges.push({ source, target, when: 'done', at });
    } else {
      const hint = 'Set a variable and test it after the loop, or use "end".';
      this.findings.error(
        'edge_leaves_loop',
        at,
        'A goto cannot lead into or out of a loop.',
        hint,
      );
    }
  }
}
