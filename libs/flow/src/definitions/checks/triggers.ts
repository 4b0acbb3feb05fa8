import type { JsonObject, PathSegments, Problem, Trigger } from '@playbus/contracts';
import { checkEventTrigger } from '@playbus/triggers';
import { error, under } from '../problems';
import type { Fields } from '../schema/documents';

type Spelt = NonNullable<Fields['triggers']>[number];

const PATTERN_KEYS = ['event', 'eventPattern', 'event_name'] as const;

/** Every spelling, as the one model. A definition that names no trigger is manual. */
export function compileTriggers(
  fields: Fields,
  document: JsonObject,
  problems: Problem[],
): Trigger[] {
  const { trigger, triggers, triggerConfig = {}, action, event } = fields;
  const type = typeof trigger === 'string' ? trigger : fields.triggerType;
  const spelt = (written: Spelt, at: PathSegments): Trigger[] => compileOne(written, at, problems);
  const isUnfit = (key: string): boolean => key in document && !(key in fields);

  if (type === 'event' && !isUnfit('triggerConfig')) {
    return spelt({ ...triggerConfig, type }, ['triggerConfig']);
  }
  const configured = triggerConfig.eventPattern ?? triggerConfig.filters;
  if (configured !== undefined && !isUnfit('triggerType') && !isUnfit('trigger')) {
    const message =
      'triggerConfig has the settings of an event trigger, but triggerType is not event.';
    problems.push(
      error('invalid_trigger', ['triggerConfig'], message, 'Set triggerType to event.'),
    );
  }
  if (action && event !== undefined) return spelt({ type: 'event', event }, []);
  if (typeof trigger === 'object') return spelt(trigger, ['trigger']);
  if (triggers?.length) return triggers.flatMap((one, index) => spelt(one, ['triggers', index]));
  return ['trigger', 'triggers', 'triggerType'].some(isUnfit) ? [] : [{ type: 'manual' }];
}

function compileOne(written: Spelt, at: PathSegments, problems: Problem[]): Trigger[] {
  if (written.type === 'manual') return [{ type: 'manual' }];
  if (written.type === 'user_triggered') {
    return [{ type: 'manual', buttonLabel: written.button_label, surfaces: written.surfaces }];
  }
  const [key, second] = PATTERN_KEYS.filter((name) => typeof written[name] === 'string');
  if (!key) {
    const missing = at[0] === 'triggerConfig' ? 'eventPattern' : 'event';
    const hint = 'Name an event type, such as entity.create.completed.';
    problems.push(
      error('missing_field', [...at, missing], `An event trigger needs ${missing}.`, hint),
    );
    return [];
  }
  if (second) {
    problems.push(
      error('conflicting_fields', [...at, second], `Write ${key} or ${second}, not both.`),
    );
  }
  const config = {
    eventPattern: written[key] as string,
    filters: written.filters as JsonObject | undefined,
  };
  for (const problem of checkEventTrigger(config)) {
    problems.push({ ...problem, path: under(at, problem.path?.replace(/^eventPattern/, key)) });
  }
  return [{ type: 'event', ...config }];
}
