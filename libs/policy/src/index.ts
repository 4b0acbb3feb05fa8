export { grantedCalls, mayUseGate, wasShown } from './grants';
export { checkDecider, checkPerson } from './deciders';
export { applyEdits } from './edits';
export { recommend } from './graduation';
export {
  checkEnabled,
  checkGrant,
  checkUserChange,
  EVERYDAY_SCOPES,
  OPERATOR_HANDLE,
} from './identity';
export { handDown, inherit } from './inheritance';
export { findParties, type Parties, partiesNamed } from './parties';
export { RateWindows, type Stopped } from './rate-windows';
export { checkRate, type Counted, type Counter, countersOf, countsAs } from './rates';
export { checkRecipients } from './recipient-lists';
export { normalizeRecipient, recipientsOf } from './recipients';
export { hasRole } from './roles';
export { checkRule } from './rules';
export { checkSwitchedOn, type Denial, judge, type Rights, rightsOf, type Ruling } from './rulings';
export { goesOutside, isOff, isReversible, undoWindowOf } from './tiers';
