export { type Assignment, orderOf } from './agents/tool-loop';
export { NO_MODEL } from './agents/transcript';
export { type CatalogEntry, stepCatalog, writtenFields } from './catalog';
export { type Decision, type Done, done, fail, type Failure, InputFault, skip } from './decision';
export {
  type Behaviour,
  type ItemResult,
  type Situation,
  type StepKind,
  verbOf,
} from './define-step';
export { condition } from './fields/expressions';
export {
  type Field,
  type FillTemplate,
  hasPlaceholder,
  type MessageParts,
  type NameKind,
  orFault,
  type Reader,
  type Render,
} from './fields/field';
export { A_DURATION, durationSchema, millisecondsOf } from './fields/time';
export { flowRecord } from './records';
export { STEP_KINDS } from './registry';
export { markSecrets, maskedInput } from './secrets';
export { whyUnsupported } from './unsupported';
export * from './verbs';
