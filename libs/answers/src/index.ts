export type { Declaration, Field, Moment, Reading } from './declaration';
export { findMentions, labelKey, type Mentions } from './documents/labels';
export { fillDocument } from './documents/read-document';
export { patternProblem } from './pattern';
export { readAnswer, readValue } from './read-answer';
