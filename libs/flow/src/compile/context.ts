import {
  type Asking,
  formatPath,
  type JsonObject,
  type Limits,
  type PathSegments,
  type Problem,
  type Verb,
} from '@playbus/contracts';
import type { Flow, FlowReference, Templates } from '../model';

type Declaration = Pick<Asking, 'type' | 'options' | 'secure'>;

export interface CompileContext {
  limits: Limits;
  /** The declared variables and params, which a run may be started with. */
  variables?: readonly string[];
  /** What is declared of them. */
  declarations?: ReadonlyMap<string, Declaration>;
  /** Only if the definition spells it out. */
  maxSteps?: number;
  maxRecords?: number;
  /** The definition's own. Any other name is looked for in the workspace, as a run starts. */
  templates?: Templates;
  /** Unless these are all that the workspace has, an unknown free name is only a warning. */
  constants?: { names: readonly string[]; complete: boolean };
  /** A `tool:` that is a slip away from a kind of step is taken for one, unless it is among these. */
  verbs?: readonly string[] | 'any';
}

/** A verb that a step performs, with the step's fields as written. */
export interface StepUse {
  stepId: string;
  verb: Verb<never, unknown>;
  source: JsonObject;
}

export interface Compiled {
  /** Absent if there is an error. */
  flow?: Flow;
  /** Their paths start at the value that was compiled. */
  problems: Problem[];
  /** For the workspace to look up. They are here also when there is no flow. */
  references: FlowReference[];
  stepIds: string[];
  /** Whether a step reads `context.user_id` or `user`. */
  readsUser: boolean;
  uses: StepUse[];
  /** The variables that an `ask` fills, and the declared ones that a step needs before any fills them. */
  asked: ReadonlySet<string>;
  unfilled: ReadonlySet<string>;
}

const MAX_PROBLEMS = 500;

/** What one compilation has found so far. */
export class Findings {
  readonly problems: Problem[] = [];
  readonly references: FlowReference[] = [];
  readonly constants = new Set<string>();
  readonly templates = new Set<string>();
  readonly asked = new Set<string>();
  readonly unfilled = new Set<string>();
  /** A graph's tests are read as Synap reads them. */
  isGraph = false;
  readsState = false;
  readsUser = false;
  /** A step reads more of `user` than its id. */
  loadsUser = false;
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
