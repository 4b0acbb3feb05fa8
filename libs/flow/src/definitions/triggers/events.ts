// The triggers that an event fires: a pattern, a change of data, and a webhook's delivery.
import {
  type AutomaticTrigger,
  DATA_CHANGES,
  type DataChange,
  type JsonObject,
  type PathSegments,
  type Problem,
  WEBHOOK_RECEIVED,
} from '@playbus/contracts';
import { checkEventTrigger, checkWhere } from '@playbus/triggers';
import { error, under, warning } from '../problems';
import type { Spelt } from '../schema/triggers';
import { compileUnattended } from './control';

type Of<Type> = Omit<Extract<Spelt, { type: Type }>, 'type'>;

const PATTERN_KEYS = ['event', 'eventPattern', 'event_name'] as const;

/** Synap's schema and its catalogue of events disagree about this one. */
const RESPELT = new Map([
  ['channel_message.create.completed', 'channel_message.created.completed'],
]);

export function compileEvent(
  written: Of<'event'>,
  at: PathSegments,
  problems: Problem[],
): AutomaticTrigger[] {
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
    eventPattern: RESPELT.get(written[key] as string) ?? (written[key] as string),
    filters: written.filters as JsonObject | undefined,
  };
  for (const problem of checkEventTrigger(config)) {
    problems.push({ ...problem, path: under(at, problem.path?.replace(/^eventPattern/, key)) });
  }
  return [{ type: 'event', ...config, ...compileUnattended(written, at, problems) }];
}

/** A name becomes a filter's value, where a placeholder would match nothing. */
export function literalName(name: string, at: PathSegments, problems: Problem[]): string {
  if (/\{\{|\$\{/.test(name)) {
    const message = `${String(at.at(-1))} cannot hold a placeholder: no run has started yet.`;
    problems.push(error('invalid_field', at, message, 'Write the name itself.'));
  }
  return name.trim();
}

/** One trigger for all the changes, so that they share its limits. */
export function watching(kind: string, changes: readonly DataChange[]): AutomaticTrigger {
  const on = DATA_CHANGES.filter((change) => changes.includes(change));
  const eventPattern = `entity.${on.length === 1 ? on[0] : '*'}.completed`;
  return { type: 'data_change', eventPattern, filters: { profileSlug: kind }, on };
}

export function compileDataChange(
  written: Of<'data_change'>,
  at: PathSegments,
  problems: Problem[],
): AutomaticTrigger {
  const { collection, on = ['create', 'update'], where: condition, every = false } = written;
  for (const problem of condition === undefined ? [] : checkWhere(condition)) {
    problems.push({ ...problem, path: under(at, 'where') });
  }
  return {
    ...watching(literalName(collection, [...at, 'collection'], problems), [on].flat()),
    where: condition === undefined ? undefined : { condition: condition.trim(), every },
    ...compileUnattended(written, at, problems),
  };
}

/** `source` is the filter that picks the source, by its name or its id. */
export function compileWebhook(
  written: Omit<Of<'webhook'>, 'source'>,
  source: JsonObject,
  at: PathSegments,
  problems: Problem[],
): AutomaticTrigger {
  const filters = (written.filters ?? {}) as JsonObject;
  const names = [written.event ?? []]
    .flat()
    .map((one) => literalName(one, [...at, 'event'], problems));
  const [only, second] = names;
  const own: JsonObject = { ...source, ...(only && { event: second ? { $in: names } : only }) };
  for (const problem of checkEventTrigger({ eventPattern: WEBHOOK_RECEIVED, filters })) {
    problems.push({ ...problem, path: under(at, problem.path) });
  }
  for (const key of Object.keys(own).filter((one) => Object.hasOwn(filters, one))) {
    const message = `The trigger already names its ${key}, so filters cannot.`;
    problems.push(error('conflicting_fields', [...at, 'filters', key], message));
  }
  if (names.some((name) => name.includes('*'))) {
    const hint = 'List the events, or leave event out to take them all.';
    problems.push(error('invalid_field', [...at, 'event'], 'event takes no wildcard.', hint));
  }
  if (written.secret !== undefined) {
    const message = "This secret is not used: each delivery is checked with its source's secret.";
    const hint = 'Give the secret to the webhook source, and remove it here.';
    problems.push(warning('unused_secret', [...at, 'secret'], message, hint));
  }
  return {
    type: 'webhook',
    eventPattern: WEBHOOK_RECEIVED,
    filters: { ...own, ...filters },
    ...compileUnattended(written, at, problems),
  };
}
