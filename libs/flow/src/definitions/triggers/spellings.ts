// Finds the triggers of a document, wherever its format puts them.
import type { JsonObject, PathSegments, Problem } from '@playbus/contracts';
import { error } from '../problems';
import type { Fields } from '../schema/documents';
import type { Activator, Spelt } from '../schema/triggers';

type Config = NonNullable<Fields['triggerConfig']>;

/** A trigger as it is written, and where. */
export interface Written {
  trigger: Spelt | (Config & { type: 'webhook_config' }) | (Activator & { type: 'worker' });
  at: PathSegments;
  /** Set where the cron expression is not under the key that its type has for it. */
  cronAt?: PathSegments;
}

const UNATTENDED = ['params', 'concurrency', 'debounce', 'throttle', 'maxRunsPerDay'];

/** The keys of `triggerConfig` that each `triggerType` reads. */
const CONFIG_KEYS = {
  event: ['eventPattern', 'filters', 'relationType', 'toStage', ...UNATTENDED],
  cron: ['expression', 'timezone', 'catch_up', 'overlap', ...UNATTENDED],
  webhook: ['webhookSource', 'webhookSubscriptionId', 'event', 'filters', ...UNATTENDED],
  manual: [] as string[],
};

/** Synap has these two conditions beside the filters. */
function withFilters({ relationType, toStage, ...config }: Config): Config {
  const beside = { ...(relationType && { relationType }), ...(toStage && { toStage }) };
  return relationType || toStage
    ? { ...config, filters: { ...beside, ...config.filters } }
    : config;
}

function fromConfig(
  type: keyof typeof CONFIG_KEYS,
  config: Config,
  problems: Problem[],
): Written[] {
  const at = ['triggerConfig'];
  const stray = Object.keys(config).find((key) => !CONFIG_KEYS[type].includes(key));
  if (stray) {
    const [meant] = Object.entries(CONFIG_KEYS).find(([, keys]) => keys.includes(stray)) ?? [];
    // No type takes it, so the schema has reported it.
    if (!meant) return [];
    const message = `triggerConfig has ${stray}, which triggerType ${type} does not take.`;
    const hint = `Remove it, or set triggerType to ${meant}.`;
    problems.push(error('invalid_trigger', [...at, stray], message, hint));
    return [];
  }
  if (type === 'manual') return [];
  if (type === 'event') return [{ trigger: { ...withFilters(config), type }, at }];
  if (type === 'webhook') return [{ trigger: { ...config, type: 'webhook_config' }, at }];
  const { expression } = config;
  if (expression !== undefined) return [{ trigger: { ...config, expression, type }, at }];
  const hint = 'Write five fields, as in "0 9 * * mon-fri".';
  const message = 'A cron trigger needs expression.';
  problems.push(error('missing_field', [...at, 'expression'], message, hint));
  return [];
}

function listed(fields: Fields, document: JsonObject, problems: Problem[]): Written[] {
  const { trigger, triggers = [], triggerConfig = {}, action, event } = fields;
  const type = (typeof trigger === 'string' ? trigger : fields.triggerType) ?? 'manual';
  const isUnfit = (key: string): boolean => key in document && !(key in fields);
  const canConfigure = !['trigger', 'triggerType', 'triggerConfig'].some(isUnfit);
  const configured = canConfigure ? fromConfig(type, triggerConfig, problems) : [];
  if (type !== 'manual') return configured;
  if (action && event !== undefined) return [{ trigger: { type: 'event', event }, at: [] }];
  if (typeof trigger === 'object') return [{ trigger, at: ['trigger'] }];
  return triggers.map((one, index) => ({ trigger: one, at: ['triggers', index] }));
}

function scheduled({ schedule }: Fields): Written[] {
  const at = ['schedule'];
  if (typeof schedule === 'string') {
    return [{ trigger: { type: 'schedule', cron: schedule }, at, cronAt: at }];
  }
  return schedule && schedule.enabled !== false
    ? [{ trigger: { ...schedule, type: 'schedule' }, at }]
    : [];
}

function workers(activators: Activator[] = [], at: PathSegments): Written[] {
  return activators.map((one, index) => ({
    trigger: { ...one, type: 'worker' },
    at: [...at, index],
  }));
}

export function findTriggers(fields: Fields, document: JsonObject, problems: Problem[]): Written[] {
  return [
    ...listed(fields, document, problems),
    ...scheduled(fields),
    ...workers(fields.activators, ['activators']),
    ...workers(fields.subjectProfile?.activators, ['subjectProfile', 'activators']),
  ];
}
