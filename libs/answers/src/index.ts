export type { Declaration, Field, Moment, Reading } from './declaration';
export { labelKey } from './documents/labels';
export { readDocument } from './documents/read-document';
export { patternProblem } from './pattern';
export { readAnswer, readValue } from './read-answer';
