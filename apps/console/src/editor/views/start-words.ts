import type { Trigger } from '@playbus/contracts';
import cronstrue from 'cronstrue';

function wordsOf(trigger: Trigger): string {
  if (trigger.type === 'manual') return trigger.button ? 'From a button' : 'By hand';
  if (trigger.schedule)
    return cronstrue.toString(trigger.schedule.cron, {
      use24HourTimeFormat: true,
      throwExceptionOnParseError: false,
    });
  const { type, on, eventPattern, filters: { profileSlug: kind, source } = {} } = trigger;
  if (type === 'data_change')
    return on && typeof kind === 'string'
      ? `On ${on.join(' or ')} of ${kind}`
      : 'When a record changes';
  if (type !== 'webhook') return `On ${eventPattern}`;
  return typeof source === 'string' ? `On a webhook from ${source}` : 'On a webhook';
}

/** What starts a definition, in a few words. */
export function startWords(triggers: Trigger[]): string {
  return [...new Set(triggers.map(wordsOf))].join(' · ') || 'By hand';
}
