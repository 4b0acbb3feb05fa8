export { checkSchedule, describeCron, firesAfter, nextFires } from './cron';
export { checkWhere } from './data-change';
export { checkEventTrigger, type EventTrigger, explainMismatch } from './event-trigger';
export { checkEventType } from './event-type';
export type { MatchedEvent } from './filter-tests';
export { checkPattern, matchesPattern, patternRegex } from './pattern';
export { TriggerIndex } from './trigger-index';
