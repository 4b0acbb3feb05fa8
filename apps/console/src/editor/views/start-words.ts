import type { Trigger } from '@playbus/contracts';
import cronstrue from 'cronstrue';

function wordsOf(trigger: Trigger): string {
  if (trigger.type === 'manual') return trigger.button ? 'From a button' : 'By hand';
  if (trigger.schedule)
    return cronstrue.toString(trigger.schedule.cron, {
      use24HourTimeFormat: true,
      throwExceptionOnParseError: false,
    });
  if (trigger.type === 'data_change') return 'When a record changes';
  return trigger.type === 'webhook' ? 'On a webhook' : `On ${trigger.eventPattern}`;
}

/** What starts a definition, in a few words. */
export function startWords(triggers: Trigger[]): string {
  return [...new Set(triggers.map(wordsOf))].join(' · ') || 'By hand';
}
