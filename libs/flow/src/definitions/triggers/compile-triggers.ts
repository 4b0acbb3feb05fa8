import { formatPath, type JsonObject, type PathSegments, type Problem } from '@playbus/contracts';
import type { Trigger } from '@playbus/contracts';
import type { FlowReference } from '../../model';
import { checkUnattended, type Input } from '../inputs';
import { error, warning } from '../problems';
import type { Fields } from '../schema/documents';
import { compileDataChange, compileEvent, compileWebhook, literalName } from './events';
import { compileSchedule, isUserZone, type TriggerContext } from './schedule';
import { findTriggers, type Written } from './spellings';
import { compileWorker } from './workers';

export interface CompiledTriggers {
  triggers: Trigger[];
  impliesPersonal: boolean;
  problems: Problem[];
  references: FlowReference[];
}

interface Context extends TriggerContext, Pick<Fields, 'subjectProfile'> {
  references: FlowReference[];
}

/** What the rest of the document says that bears on its triggers. */
interface Surroundings {
  inputs: Input[];
  personal: boolean;
  readsUser: boolean;
}

/** Every spelling, as the one model. A definition that names no trigger is manual. */
export function compileTriggers(
  fields: Fields,
  document: JsonObject,
  { inputs, personal, readsUser }: Surroundings,
): CompiledTriggers {
  const problems: Problem[] = [];
  const references: FlowReference[] = [];
  const written = findTriggers(fields, document, problems);
  const isFaulty =
    problems.length > 0 ||
    ['trigger', 'triggers', 'triggerType', 'triggerConfig'].some(
      (key) => key in document && !(key in fields),
    );
  const impliesPersonal = !personal && isForEachUser(fields, written, readsUser, problems);
  const { subjectProfile } = fields;
  const context = { personal: personal || impliesPersonal, subjectProfile, problems, references };
  const keys = new Set<string>();
  const unfilled = new Set<string>();
  const triggers = written.flatMap((one) => {
    const compiled = compileOne(one, context);
    for (const trigger of compiled) {
      if (trigger.type === 'manual') continue;
      problems.push(...checkUnattended(inputs, trigger.params ?? {}, one.at, unfilled));
      const key = trigger.worker?.key;
      if (key !== undefined && keys.size === keys.add(key).size) {
        problems.push(error('duplicate_key', one.at, `The worker "${key}" is declared twice.`));
      }
    }
    return compiled;
  });
  const isManual = triggers.length === 0 && !isFaulty;
  return {
    triggers: isManual ? [{ type: 'manual' }] : triggers,
    impliesPersonal,
    problems,
    references,
  };
}

function isForEachUser(
  { scope, guardrails }: Fields,
  written: Written[],
  readsUser: boolean,
  problems: Problem[],
): boolean {
  const schedules = written.filter(({ trigger }) => 'cron' in trigger || trigger.type === 'cron');
  const [first] = schedules;
  if (!first) return false;
  if (scope !== 'app_wide' && guardrails?.scope !== 'app_wide') {
    return (
      readsUser ||
      schedules.some(({ trigger }) => 'timezone' in trigger && isUserZone(trigger.timezone))
    );
  }
  if (readsUser) {
    const message =
      'The scope is app_wide, so on a schedule context.user_id is whoever saved this.';
    const hint = 'For one run for each user who opts in, set scope to personal.';
    problems.push(warning('user_is_owner', first.at, message, hint));
  }
  return false;
}

function compileOne({ trigger, at, cronAt }: Written, context: Context): Trigger[] {
  const { problems, references } = context;
  const refer = (kind: FlowReference['kind'], name: string, key: string): void => {
    references.push({ kind, name: name.trim(), path: formatPath([...at, key]) });
  };
  const sourceNamed = (name: string, key: string): JsonObject => {
    refer('webhookSource', name, key);
    return { source: literalName(name, [...at, key], problems).toLowerCase() };
  };
  switch (trigger.type) {
    case 'manual':
      return [{ type: 'manual' }];
    case 'user_triggered': {
      const { button_label: buttonLabel, surfaces, collection } = trigger;
      if (collection) refer('entityKind', collection, 'collection');
      return [{ type: 'manual', button: true, buttonLabel, surfaces, collection }];
    }
    case 'event':
      return compileEvent(trigger, at, problems);
    case 'schedule':
      return [compileSchedule(trigger, at, cronAt ?? [...at, 'cron'], context)];
    case 'cron': {
      const timed = { ...trigger, cron: trigger.expression };
      return [compileSchedule(timed, at, [...at, 'expression'], context)];
    }
    case 'data_change':
      refer('entityKind', trigger.collection, 'collection');
      return [compileDataChange(trigger, at, problems)];
    case 'webhook':
      return [compileWebhook(trigger, sourceNamed(trigger.source, 'source'), at, problems)];
    case 'webhook_config': {
      const { webhookSource: named, webhookSubscriptionId: id } = trigger;
      const name = typeof named === 'object' ? named.name : named;
      if (name) return [compileWebhook(trigger, sourceNamed(name, 'webhookSource'), at, problems)];
      if (!id) return missingSource(at, problems);
      refer('webhookSource', id, 'webhookSubscriptionId');
      const sourceId = literalName(id, [...at, 'webhookSubscriptionId'], problems).toLowerCase();
      return [compileWebhook(trigger, { sourceId }, at, problems)];
    }
    case 'worker':
      return compileWorker(trigger, context.subjectProfile, at, context);
  }
}

function missingSource(at: PathSegments, problems: Problem[]): [] {
  const hint = 'Name the source, as in webhookSource: { name: billing }.';
  const message = 'A webhook trigger needs webhookSource.';
  problems.push(error('missing_field', [...at, 'webhookSource'], message, hint));
  return [];
}
