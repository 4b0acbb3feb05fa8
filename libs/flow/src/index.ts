export { type CatalogEntry, flowRecord, stepCatalog } from '@playbus/steps';
export { checkFiles, pacedCheck } from './check/check-files';
export { compileGraph, compileSequence } from './compile/compile-flow';
export type { CompileContext, Compiled } from './compile/context';
export type { Draft, DraftEdge, DraftStep } from './compile/draft';
export { POLICY_OPTIONS } from './compile/failure-policy';
export { needsWith } from './compile/message-templates';
export { draftFlow } from './draft-flow';
export * from './definitions';
export { parseText } from './definitions/files/parse-text';
export { errandFlow } from './errand';
export { flowUser } from './flow-user';
export { goalAssignment, goalFlow } from './goal-flow';
export { advance } from './interpreter/advance';
export type { RunEvent } from './interpreter/events';
export { evolve } from './interpreter/evolve';
export { lastOutput, progress, runVariables } from './interpreter/progress';
export type * from './interpreter/protocol';
export {
  conversationOf,
  openQuestions,
  partialAnswer,
  type QuestionChanges,
  questionChanges,
} from './interpreter/questions';
export { stepRecords } from './interpreter/records';
export { retryRun } from './interpreter/retry';
export { initialState, type RunState } from './interpreter/state';
export { describeWork, type WorkChanges, workChanges } from './interpreter/work';
export type { Flow } from './model';
export { eventTrigger } from './event-trigger';
export { withWebhookBody } from './interpreter/webhook-body';
export * from './rehearsal';
