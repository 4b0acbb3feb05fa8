import { type Json, memberOf, type PathSegments } from '@playbus/contracts';
import type { Expression, Path, Reference } from '@playbus/expressions';
import type { Place } from '../interpreter/state';
import type { Block } from '../model';
import { frameIn, outputOf, recordsOf, View } from './bindings';
import { newBlock, type Site } from './blocks';
import { Findings } from './context';
import { type Directory, lineage, mayPrecede } from './directory';
import { OUTSIDE_LOOP, unknownField, unknownName, unknownStep, unsetVariable } from './name-faults';
import { isReserved, ROOTS } from './roots';
import { MISPLACED_SECRET } from './secrets';
import { misusedSecure } from './secure-variables';
import { stepNumber } from './step-ids';
import {
  accessTo,
  type Fault,
  fieldFault,
  orderFault,
  recordForm,
  type StepAccess,
} from './step-references';

export interface WrittenTree {
  tree: Expression;
  at: PathSegments;
  inFilter: boolean;
}

/** Resolves the names that one step reads, and binds each for run time. */
export class Names {
  readonly view = new View();
  readonly trees: WrittenTree[] = [];
  /** The queries whose records the step reads one by one. */
  readonly singulars = new Set<Site>();
  /** While this is set, `record` is the item of that block. */
  recordBlock?: Block;
  private isLate = false;

  /** Without a site, it is the precondition's, which comes before every step. */
  constructor(
    private readonly site: Site | undefined,
    private readonly directory: Directory,
    private readonly findings: Findings,
    /** The body of the loop that its singulars make, if they make one. */
    readonly perRecord = newBlock(),
  ) {}

  /** For text that is only known at run time: it reads the same, and changes nothing of the flow. */
  apart(): Names {
    const names = new Names(
      this.site,
      this.directory,
      new Findings(this.findings.context),
      this.perRecord,
    );
    names.isLate = true;
    return names;
  }

  /** The path to evaluate in its place. In a filter, a bare name may be a field of the record. */
  resolve(
    { path, role, defaulted }: Reference,
    inFilter: boolean,
    report: (fault: Fault, mild?: true) => void,
  ): Path {
    if (inFilter && role === 'field') return path;
    const access = this.stepAccess(path);
    const fault = access ? this.bindStep(access) : this.bindOwn(path, defaulted);
    if (fault === 'free')
      this.bindFree(path[0], inFilter && role === 'either' ? undefined : report);
    else if (fault) report(fault);
    return access ? ([...access.head, ...access.rest] as Path) : path;
  }

  stepAccess(path: Path): StepAccess | undefined {
    const [name, next] = path;
    const { site, directory } = this;
    if (name === 'steps') {
      const target = next === undefined || next === null ? undefined : directory.find(`${next}`);
      return target && accessTo(target, [name, `${next}`], path);
    }
    if (ROOTS.has(name) || name === 'loop' || this.itemBlock(name) || this.isVariable(name))
      return undefined;
    // Synap's served schema leaves out `steps.`.
    const target =
      stepNumber(name) !== undefined || next === 'output' ? directory.find(name) : undefined;
    if (target) return accessTo(target, [name], path);
    const query = site && directory.nearestQuery(name, site);
    const rest = path.slice(1);
    const form = query && recordForm(query, name, rest);
    return form && { site: query, head: [name], rest, form };
  }

  /** Whether a path starts at nothing that the flow or, as far as is known, the workspace has. */
  isUnknown(path: Path): boolean {
    const [name] = path;
    return !(
      isReserved(name) ||
      name === 'user' ||
      this.itemBlock(name) ||
      this.isVariable(name) ||
      this.stepAccess(path) ||
      this.findings.context.constants?.names.includes(name)
    );
  }

  /** Whether a path may be text without quotes. If so, it is bound to the constant that it may be. */
  bindWord(path: Path): boolean {
    const [name, next] = path;
    const isMeantAsPath = name === 'item' || next === 'payload' || path.includes('output', 1);
    if (isMeantAsPath || !this.isUnknown(path)) return false;
    this.bindFree(name);
    return true;
  }

  isConstant(name: string): boolean {
    return (
      !isReserved(name) &&
      !this.itemBlock(name) &&
      !this.isVariable(name) &&
      this.findings.constants.has(name)
    );
  }

  readsVariable(name: string): boolean {
    return !isReserved(name) && !this.itemBlock(name) && this.isVariable(name);
  }

  private bindStep(access: StepAccess): Fault | undefined {
    const { site: target, head, form } = access;
    if (!this.site) return ['step_not_earlier', 'A precondition comes before every step.'];
    const fault = orderFault(this.site, target) ?? fieldFault(access, this.directory);
    if (fault) return fault;
    const key = form === 'list' ? 'entities' : (head.at(-1) as string);
    if (form === 'each') this.singulars.add(target);
    this.view.bind(head, (place) => {
      if (form === 'each') return this.currentRecord(place, target);
      return form === 'output' ? outputOf(place, target) : memberOf(outputOf(place, target), key);
    });
    return undefined;
  }

  currentRecord(place: Place, query: Site): Json | undefined {
    const chosen = memberOf(frameIn(place, this.perRecord)?.item, query.step.id);
    const index = chosen === undefined && this.directory.traits.get(query)?.single ? 0 : chosen;
    return recordsOf(place, query)[index as number];
  }

  private bindOwn(path: Path, defaulted: boolean): Fault | 'free' | undefined {
    const [name, field] = path;
    if (name === 'steps' || stepNumber(name) !== undefined)
      return unknownStep(path, this.findings.full ? [] : this.directory.ids);
    if (name === 'loop') return this.bindLoop(field);
    if (name === 'secrets') return MISPLACED_SECRET;
    // A playbook's starting values are its payload too.
    const variable = name === 'trigger' && field === 'payload' ? path[2] : name;
    if (typeof variable === 'string' && this.isSecure(variable)) return misusedSecure(variable);
    const root = ROOTS.get(name);
    if (root) {
      this.findings.readsState ||= name === 'automation' && field !== 'id';
      this.findings.readsUser ||= name === 'context' && field === 'user_id';
      this.view.bind([name], root.get);
      return root.fields && unknownField('unknown_field', name, field, root.fields);
    }
    const block = this.itemBlock(name);
    if (block) this.view.bind([name], (place) => frameIn(place, block)?.item);
    else if (this.isVariable(name)) return this.bindValue(name, defaulted);
    else if (name === 'user') return this.bindUser(field);
    else return 'free';
    return undefined;
  }

  private bindUser(field: Path[number] | undefined): Fault | undefined {
    this.findings.readsUser = true;
    this.findings.loadsUser ||= field !== 'id';
    this.view.bind(
      ['user'],
      ({ state: { start } }) => start.user ?? { id: start.context?.user_id ?? null },
    );
    return unknownField('unknown_field', 'user', field, ['id', 'handle', 'email', 'timezone']);
  }

  private bindLoop(field: Path[number] | undefined): Fault | undefined {
    const body = this.site?.loop?.body;
    if (!body && (this.site?.block || !this.site)) return OUTSIDE_LOOP;
    this.view.bind(['loop', 'item'], (place) => frameIn(place, body)?.item);
    this.view.bind(['loop', 'index'], (place) => frameIn(place, body)?.index);
    return unknownField('loop_ref_unknown_path', 'loop', field, ['item', 'index']);
  }

  private itemBlock(name: string): Block | undefined {
    if (name === 'record' && this.recordBlock) return this.recordBlock;
    return lineage(this.site?.loop).find(({ step }) => step.source.itemVariable === name)?.body;
  }

  private isVariable(name: string): boolean {
    return (
      this.findings.context.variables?.includes(name) || this.directory.settersOf(name).length > 0
    );
  }

  isSecure(name: string): boolean {
    return Boolean(this.findings.context.declarations?.get(name)?.secure) && !this.itemBlock(name);
  }

  /** Binds a variable. That of a secure one is its mask. */
  bindValue(name: string, defaulted: boolean): Fault | undefined {
    const { site, directory, findings } = this;
    this.view.bind([name], ({ state }) => memberOf(state.variables, name));
    for (const loop of this.isLate ? [] : lineage(site?.loop)) {
      loop.node.keepsPlaces ||= directory
        .settersOf(name)
        .some((setter) => setter !== site && lineage(setter.loop).includes(loop));
    }
    if (defaulted || (site && directory.settersOf(name).some((setter) => mayPrecede(setter, site))))
      return undefined;
    if (findings.context.variables?.includes(name)) {
      findings.unfilled.add(name);
      return undefined;
    }
    return unsetVariable(name);
  }

  private bindFree(name: string, report?: (fault: Fault, mild?: true) => void): void {
    const { context, constants, full } = this.findings;
    constants.add(name);
    this.view.bind([name], ({ state }) => memberOf(state.start.constants, name));
    // A step that cannot be reached has lost the loops around it, and with them their names.
    if (!report || context.constants?.names.includes(name) || (this.site && !this.site.block))
      return;
    const items = lineage(this.site?.loop).map(({ step }) => step.source.itemVariable);
    const known = full
      ? []
      : [
          ...ROOTS.keys(),
          'steps',
          ...items,
          ...this.directory.variables,
          ...(context.variables ?? []),
          ...(context.constants?.names ?? []),
        ];
    const complete = context.constants?.complete;
    const candidates = known.filter((one) => typeof one === 'string');
    report(unknownName(name, candidates, complete), complete ? undefined : true);
  }
}
