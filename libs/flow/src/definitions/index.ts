export {
  type Checked,
  checkDefinition,
  loadRunnable,
  loadWorkPlan,
  type Runnable,
  splitFields,
} from './check-definition';
export * from './capabilities';
export { differences } from './differences';
export { decomposedAccents } from './files/accents';
export {
  checkSize,
  type FileEntry,
  readDefinitionFile,
  readDefinitionText,
} from './files/read-file';
export { validateFiles } from './files/validate-files';
export { commentsOf, writeDefinitionFile } from './files/write-file';
export { renderGoal } from './goal';
export { bindParams } from './inputs';
export { promote } from './promote';
export type { FlowReference } from '../model';
export { constantNames, definedTwice, nameKey, namesOf } from './names';
export {
  constantTaken,
  inactiveTarget,
  unavailableVerb,
  unknownEntityKind,
  unknownSecret,
  unknownTarget,
  unknownWebhookSource,
} from './references';
export { bodySchema, describeLanguage, type Language } from './schema/json-schema';
export { buttonApplies, buttonsOf } from './triggers/buttons';
export { switchWorker } from './triggers/switch-worker';
