import { formatPath, type Json, type JsonObject, nestsDeeperThan } from '@playbus/contracts';
import { condition, isBuiltInVerb, verbOf } from '@playbus/steps';
import type { Flow, FlowReference } from '../model';
import { arrange } from './arrange';
import { buildBlocks } from './blocks';
import { checkStructure } from './check-structure';
import { checkValue } from './check-value';
import { compileFields } from './compile-fields';
import { compileStep } from './compile-step';
import { type CompileContext, type Compiled, Findings, type StepUse } from './context';
import { Directory } from './directory';
import type { Draft, DraftStep, Written } from './draft';
import { compileGate } from './gates';
import { Names } from './names';
import { readGraph } from './read-graph';
import { readSequence } from './read-sequence';

/** Compiles Synap's `flowDefinition`. Any JSON gets a flow or an error. */
export function compileGraph(flowDefinition: Json, context: CompileContext): Compiled {
  return compile(flowDefinition, readGraph, context);
}

/** Compiles a `steps` list. Any JSON gets a flow or an error. */
export function compileSequence(steps: Json, context: CompileContext): Compiled {
  return compile(steps, readSequence, context);
}

function compile(source: Json, read: typeof readGraph, context: CompileContext): Compiled {
  const findings = new Findings(context);
  const { nesting } = context.limits;
  if (nestsDeeperThan(source, nesting)) {
    findings.error(
      'nested_too_deep',
      [],
      `The flow nests more than ${nesting} levels deep, which is the limit.`,
    );
  }
  const draft = findings.failed ? undefined : read(source, findings);
  const flow = draft && build(draft, findings);
  findings.references.push(...(draft?.steps.flatMap(verbsNamedBy) ?? []));
  const { problems, references, failed } = findings;
  return {
    flow: failed ? undefined : flow,
    problems,
    references,
    readsUser: findings.readsUser,
    asked: findings.asked,
    unfilled: findings.unfilled,
    stepIds: draft?.steps.map(({ id }) => id) ?? [],
    uses: draft?.steps.flatMap(usesOf) ?? [],
  };
}

function usesOf({ id: stepId, kind, source }: DraftStep): StepUse[] {
  return [kind, kind?.each].flatMap((one) => {
    const verb = one && verbOf(one, source);
    return verb ? [{ stepId, verb, source: { ...kind?.assumes, ...source } }] : [];
  });
}

function verbsNamedBy({ kind, source, at }: DraftStep): FlowReference[] {
  const names = (kind?.usesVerbs?.(source) ?? []).filter((name) => !isBuiltInVerb(name));
  return names.map((name) => ({ kind: 'verb', name, path: formatPath(at) }));
}

function build(draft: Draft, findings: Findings): Flow {
  const { root, sites } = buildBlocks(draft.steps, arrange(draft, findings));
  checkStructure(draft, sites, findings);
  const directory = new Directory(draft, sites);
  for (const site of sites.values()) compileStep(site, directory, findings);
  for (const site of sites.values()) if (site.step.kind?.showsNext) compileGate(site, findings);
  const precondition =
    draft.precondition && compilePrecondition(draft.precondition, directory, findings);
  const { limits, maxSteps, maxRecords } = findings.context;
  const needs = {
    constants: [...findings.constants],
    state: findings.readsState,
    templates: [...findings.templates],
    user: findings.loadsUser,
  };
  return {
    root,
    precondition,
    limits,
    maxSteps,
    maxRecords,
    needs,
    references: findings.references,
    asks: draft.steps.some(({ kind }) => kind?.type === 'ask' || kind?.type === 'ask_human'),
  };
}

function compilePrecondition(
  written: Written,
  directory: Directory,
  findings: Findings,
): Flow['precondition'] {
  const test = condition('');
  if (!checkValue(written, test.schema, test.expects, findings)) return undefined;
  const given = { fields: new Map([['test', written]]), source: {} };
  const { resolve } = compileFields(
    { test },
    given,
    new Names(undefined, directory, findings),
    findings,
  );
  return (place) => (resolve(place).test as JsonObject).holds === true;
}
