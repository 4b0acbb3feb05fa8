import {
  type DefinitionKind,
  type DefinitionStatus,
  type Guardrails,
  hasErrors,
  invalid,
  type JsonObject,
  type Limits,
  type Problem,
  type Refusal,
  type RunnableKind,
  type Trigger,
  type WorkPlan,
} from '@playbus/contracts';
import type { CompileContext } from '../compile/context';
import type { Flow, FlowReference } from '../model';
import { namedByAgent, namedByGuideline, scheduledWork } from './capabilities/agents';
import { checkCapability, type Found } from './capabilities/check-capability';
import { checkCombinations } from './checks/combinations';
import { checkDataContract, missingContract, withoutContract } from './checks/data-contract';
import { compileFlow } from './checks/flow';
import { compileGuardrails, isPersonal } from './checks/guardrails';
import { checkMessages } from './checks/messages';
import { checkQuestions, lessAsked } from './checks/questions';
import { checkShape, isField } from './checks/shape';
import { checkWork, namedByCriteria } from './checks/work';
import { checkGoal } from './goal';
import { checkInputs, type Input, MAX_INPUTS, readInputs } from './inputs';
import { DOCUMENT_SCHEMAS, type Fields } from './schema/documents';
import { compileTriggers } from './triggers/compile-triggers';
import { readWorkPlan } from './work-plan';

/** What a run needs of its version. */
export interface Runnable {
  name: string;
  /** Absent for a playbook that is only a goal. */
  flow?: Flow;
  goalTemplate?: string;
  subjectKind?: string;
  work: WorkPlan;
  /** The names of the verbs that its steps use, reads aside. */
  verbs: string[];
  /** The verbs of capabilities that its steps name, all of which must be enabled for it to start. */
  needsVerbs: string[];
  maxRecursion: number;
  /** Absent if the definition sets none of those that governance applies. */
  guardrails?: Guardrails;
  inputs: Input[];
}

export interface Checked {
  problems: Problem[];
  /** It has an error outside its flow, other than asking for what is unsupported. */
  malformed: boolean;
  /** Its name and slug are fit to store. */
  identifiable: boolean;
  triggers: Trigger[];
  /** No scope is written, but a schedule reads its user, which makes the scope personal. */
  impliesPersonal: boolean;
  /** For the workspace to resolve. */
  references: FlowReference[];
  /** Not to be run if there are errors. */
  runnable: Runnable;
}

/** Takes `status`, which is no part of a version, out of the fields. A null field is left out. */
export function splitFields(
  kind: DefinitionKind,
  fields: JsonObject,
): { kind: DefinitionKind; document: JsonObject; asked?: DefinitionStatus } {
  const asked = DOCUMENT_SCHEMAS[kind].shape.status.safeParse(fields.status).data;
  const kept = Object.entries(fields).filter(([key, value]) =>
    value === null ? !isField(kind, key) : !(key === 'status' && asked),
  );
  return { kind, document: Object.fromEntries(kept), asked };
}

/**
 * Finds every problem at once. Without the workspace's `constants`, a free name may be one.
 * Only an agent must give a true data contract; for anyone else its faults are warnings.
 */
export function checkDefinition(
  kind: DefinitionKind,
  document: JsonObject,
  limits: Limits,
  constants?: CompileContext['constants'],
  byAgent = false,
  verbs?: CompileContext['verbs'],
): Checked {
  const work = kind === 'agent' && scheduledWork(document);
  if (work) return checkScheduledAgent(document, work, limits);
  const { fields, problems: own } = checkShape(kind, withoutContract(document));
  const { name, goalTemplate, subjectProfile, guardrails } = fields;
  const declarations = readInputs(fields);
  const declared = declaredNames(document);
  const context = {
    templates: fields.templates,
    limits,
    constants,
    verbs,
    variables: declared,
    declarations: new Map(declarations.map((input) => [input.name, input])),
    maxSteps: guardrails?.max_steps,
    maxRecords: guardrails?.max_records_per_call,
  };
  const compiled = compileFlow(fields, context);
  const inputs = lessAsked(declarations, compiled);
  const { flow, problems = [], references = [] } = compiled ?? {};
  const readsUser = compiled?.readsUser ?? false;
  const starts = compileTriggers(fields, document, {
    inputs,
    personal: isPersonal(document),
    readsUser,
  });
  const triggers = isField(kind, 'triggers') ? starts.triggers : [];
  const automatic = triggers.some(({ type }) => type !== 'manual');
  // A goal has no steps that a contract could describe.
  const needsContract = kind === 'automation' || (automatic && compiled !== undefined);
  const contract = checkDataContract(document, compiled);
  const bounds = compileGuardrails(
    starts.impliesPersonal ? { ...fields, scope: 'personal' } : fields,
  );
  const particular = checkParticulars(kind, fields);
  const all = own.concat(
    particular.problems,
    starts.problems,
    bounds.problems,
    checkCombinations(kind, document),
    checkInputs(inputs),
    checkQuestions(declarations, triggers, compiled),
    checkGoal(goalTemplate ?? '', declared),
    checkWork(fields),
    byAgent && needsContract ? missingContract(document) : [],
    byAgent ? contract : contract.map((problem) => ({ ...problem, severity: 'warning' })),
    checkMessages(fields),
  );
  const subjectKind = subjectProfile?.profileSlug;
  const subject: FlowReference[] = subjectKind
    ? [{ kind: 'entityKind', name: subjectKind, path: 'subjectProfile.profileSlug' }]
    : [];
  return {
    problems: all.concat(problems),
    malformed: hasErrors(all.filter(({ code }) => code !== 'unsupported')),
    identifiable: name !== undefined && fields.slug === document.slug,
    triggers,
    impliesPersonal: starts.impliesPersonal,
    references: [
      ...subject,
      ...starts.references,
      ...bounds.references,
      ...particular.references,
      ...references,
    ],
    runnable: {
      name: name ?? '',
      flow,
      goalTemplate,
      subjectKind,
      work: readWorkPlan(fields),
      verbs: [
        ...new Set(compiled?.uses.flatMap(({ verb }) => (verb.risk === 'read' ? [] : verb.name))),
      ],
      needsVerbs: [...new Set(references.flatMap((it) => (it.kind === 'verb' ? it.name : [])))],
      maxRecursion: guardrails?.max_recursion ?? limits.recursion,
      guardrails: bounds.guardrails,
      inputs,
    },
  };
}

export function loadRunnable(
  kind: RunnableKind,
  document: JsonObject,
  limits: Limits,
): Runnable | Refusal {
  const { problems, runnable } = checkDefinition(
    kind,
    scheduledWork(document) ?? document,
    limits,
    undefined,
    false,
    'any',
  );
  return hasErrors(problems) ? invalid('invalid_definition', problems) : runnable;
}

/** A playbook's stages, criteria and outputs, which hold also if its steps do not compile. */
export function loadWorkPlan(document: JsonObject): WorkPlan {
  return readWorkPlan(checkShape('playbook', withoutContract(document)).fields);
}

function checkScheduledAgent(
  { schedule: _cron, ...rest }: JsonObject,
  work: JsonObject,
  limits: Limits,
): Checked {
  const agent = checkDefinition('agent', rest, limits);
  if (agent.malformed) return agent;
  const { triggers, problems } = checkDefinition('automation', work, limits);
  const faults = problems.map((problem) => ({ ...problem, path: 'schedule' }));
  return {
    ...agent,
    triggers,
    problems: [...agent.problems, ...faults],
    malformed: hasErrors(faults),
  };
}

function checkParticulars(kind: DefinitionKind, fields: Fields): Found {
  if (kind === 'capability') return checkCapability(fields);
  if (kind === 'agent') return { problems: [], references: namedByAgent(fields as JsonObject) };
  const named =
    kind === 'guideline' ? namedByGuideline(fields as JsonObject) : namedByCriteria(fields);
  return { problems: [], references: named };
}

/** Also those whose declaration is faulty, so that one mistake is not reported at each use. */
function declaredNames({ params, variables }: JsonObject): string[] {
  const listed = Array.isArray(params)
    ? params.map((param) => (param as JsonObject | null)?.name)
    : [];
  const keyed = typeof variables === 'object' ? Object.keys(variables ?? {}) : [];
  return [...listed, ...keyed].filter((name) => typeof name === 'string').slice(0, MAX_INPUTS);
}
