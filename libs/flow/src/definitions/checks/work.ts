import {
  didYouMean,
  formatPath,
  type JsonObject,
  lookUpEntity,
  type PathSegments,
  type Problem,
  queryRelated,
  VERB_NAME,
} from '@playbus/contracts';
import { parseValueTemplate } from '@playbus/expressions';
import { isBuiltInVerb } from '@playbus/steps';
import type { FlowReference } from '../../model';
import { error, warning } from '../problems';
import type { Fields } from '../schema/documents';

type Stage = NonNullable<Fields['stages']>[number];
type Criterion = NonNullable<Fields['criteria']>[number];

interface Placed<Item> {
  item: Item;
  at: PathSegments;
}

const NEEDED_BY_CHECK = { evidence: 'evidenceKey', capability: 'capability' } as const;
const MAX_CRITERIA = 200;

function place<Item>(items: Item[], at: PathSegments): Placed<Item>[] {
  return items.map((item, index) => ({ item, at: [...at, index] }));
}

function allCriteria({ stages = [], criteria = [] }: Fields): Placed<Criterion>[] {
  return [
    ...place(criteria, ['criteria']),
    ...stages.flatMap((stage, index) => place(stage.criteria ?? [], ['stages', index, 'criteria'])),
  ];
}

/** The verbs of capabilities that grade. */
export function namedByCriteria(fields: Fields): FlowReference[] {
  return allCriteria(fields).flatMap(({ item: { check }, at }): FlowReference[] => {
    const { kind, capability: name = '' } = check;
    if (kind !== 'capability' || !VERB_NAME.test(name) || isBuiltInVerb(name)) return [];
    return [{ kind: 'verb', name, path: formatPath([...at, 'check', 'capability']) }];
  });
}

/** What the schemas of stages and criteria cannot say. */
export function checkWork({ stages = [], criteria = [] }: Fields): Problem[] {
  const placedStages = place(stages, ['stages']);
  const all = allCriteria({ stages, criteria });
  if (all.length > MAX_CRITERIA) {
    const message = `A playbook and its stages may have ${MAX_CRITERIA} criteria in all.`;
    return [error('too_many_criteria', ['criteria'], message)];
  }
  return [
    ...repeatedKeys(placedStages),
    ...placedStages.flatMap((stage) => checkGate(stage, stages, criteria)),
    ...repeatedKeys(all),
    ...all.flatMap(({ item, at }) => [
      ...checkStageKey(item.stageKey, [...at, 'stageKey'], stages),
      ...checkCheck(item.check, [...at, 'check']),
    ]),
  ];
}

function checkStageKey(key: string | undefined, at: PathSegments, stages: Stage[]): Problem[] {
  const keys = stages.map((stage) => stage.key);
  if (key === undefined || keys.includes(key)) return [];
  return [error('unknown_stage', at, `No stage has the key "${key}".`, didYouMean(key, keys))];
}

function checkCheck(check: Criterion['check'], at: PathSegments): Problem[] {
  const { kind, capability, where, relationType, input } = check;
  const missing = (field: string, what: string): Problem[] => [
    error('missing_field', [...at, field], `A check by ${what} needs ${field}.`),
  ];
  if ((kind === 'evidence' || kind === 'capability') && !check[NEEDED_BY_CHECK[kind]])
    return missing(NEEDED_BY_CHECK[kind], kind);
  const verb = kind === 'capability' ? capability : undefined;
  if (verb !== undefined && VERB_NAME.test(verb) && relationType === undefined) {
    const { problems } = parseValueTemplate((input ?? {}) as JsonObject);
    return problems.map((problem) => problem.toProblem([...at, 'input']));
  }
  if (input)
    return [error('invalid_field', [...at, 'input'], '"input" is for a verb of a capability.')];
  if (verb === queryRelated.name) return [];
  if (relationType !== undefined || (where && verb !== lookUpEntity.name)) {
    const message = `"where" is for a check by a verb, and "relationType" for ${queryRelated.name}.`;
    return [error('invalid_field', at, message)];
  }
  if (verb === lookUpEntity.name)
    return Object.keys(where ?? {}).length ? [] : missing('where', verb);
  if (verb === undefined) return [];
  const message = `Playbus has no verb "${verb}" that can grade, so a person will have to.`;
  const hint = didYouMean(verb, [lookUpEntity.name, queryRelated.name]);
  return [warning('unknown_verb', [...at, 'capability'], message, hint)];
}

function checkAwaited(
  { kind, proposalType }: NonNullable<Stage['gate']>,
  at: PathSegments,
): Problem[] {
  if (!kind && !proposalType) return [error('missing_field', [...at, 'kind'], 'kind is required.')];
  const field = [...at, 'proposalType'];
  if (kind === 'awaits' && !proposalType) {
    const message = 'This gate needs proposalType: the verb that it awaits, such as email.send.';
    return [error('missing_field', field, message)];
  }
  if (!kind || kind === 'awaits' || !proposalType) return [];
  return [error('invalid_field', field, 'Only a gate of the kind awaits has a proposalType.')];
}

function checkGate({ item, at }: Placed<Stage>, stages: Stage[], criteria: Criterion[]): Problem[] {
  const { gate, onFail } = item;
  const position = stages.indexOf(item);
  const fallback = [...at, 'onFail', 'toStage'];
  const problems = checkStageKey(onFail?.toStage, fallback, stages);
  if (onFail && !gate) {
    const message = 'onFail says where a failed gate leads, and this stage has no gate.';
    problems.push(error('missing_field', [...at, 'gate'], message));
  }
  if (stages.slice(position).some((stage) => stage.gate && stage.key === onFail?.toStage)) {
    const message = 'onFail cannot lead to this gate or a later one, since it would pass it.';
    problems.push(error('invalid_field', fallback, message));
  }
  if (gate?.approvers && (gate.kind === 'check' || gate.proposalType))
    problems.push(error('invalid_field', [...at, 'gate'], 'Only a human gate has approvers.'));
  if (gate) problems.push(...checkAwaited(gate, [...at, 'gate']));
  const staged = criteria.some(({ stageKey }) => stageKey) || stages.some((one) => one.criteria);
  if (gate && position === 0) {
    const message = 'A session starts in the first stage, so this gate holds only on a return.';
    problems.push(warning('idle_gate', [...at, 'gate'], message));
  } else if (gate?.kind === 'check' && !staged) {
    const message = 'No criterion belongs to a stage, so this gate checks nothing.';
    problems.push(warning('idle_gate', [...at, 'gate'], message, 'Give the criteria a stageKey.'));
  }
  return problems;
}

function repeatedKeys(items: Placed<{ key: string }>[]): Problem[] {
  const seen = new Set<string>();
  return items.flatMap(({ item: { key }, at }) =>
    seen.size < seen.add(key).size
      ? []
      : [error('duplicate_key', [...at, 'key'], `The key "${key}" is used twice.`)],
  );
}
