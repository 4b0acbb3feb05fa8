import { formatPath, type Limits, type PathSegments, type Problem } from '@playbus/contracts';
import type { Flow, FlowReference } from '../model';

export interface CompileContext {
  limits: Limits;
  /** The declared variables and params, which a run may be started with. */
  variables?: readonly string[];
  /** Only if the definition spells it out. */
  maxSteps?: number;
  /** Unless these are all that the workspace has, an unknown free name is only a warning. */
  constants?: { names: readonly string[]; complete: boolean };
}

export interface Compiled {
  /** Absent if there is an error. */
  flow?: Flow;
  /** Their paths start at the value that was compiled. */
  problems: Problem[];
  /** For the workspace to look up. They are here also when there is no flow. */
  references: FlowReference[];
  stepIds: string[];
}

const MAX_PROBLEMS = 500;

/** What one compilation has found so far. */
export class Findings {
  readonly problems: Problem[] = [];
  readonly references: FlowReference[] = [];
  readonly constants = new Set<string>();
  readsState = false;
  failed = false;
  private readonly seen = new Set<string>();

  constructor(readonly context: CompileContext) {}

  /** Nothing more will be listed, so there is no need to look for a hint. */
  get full(): boolean {
    return this.problems.length >= MAX_PROBLEMS;
  }

  error(code: string, at: PathSegments, message: string, hint?: string): void {
    // However many warnings came first, a refusal shows an error.
    if (this.full && !this.failed) this.problems.pop();
    this.failed = true;
    this.add({ severity: 'error', code, message, hint, path: formatPath(at) });
  }

  warning(code: string, at: PathSegments, message: string, hint?: string): void {
    this.add({ severity: 'warning', code, message, hint, path: formatPath(at) });
  }

  private add(problem: Problem): void {
    const key = `${problem.path} ${problem.message}`;
    if (this.full || this.seen.has(key)) return;
    this.seen.add(key);
    this.problems.push(problem);
  }
}
