export { checkGrant, checkRoleChange, OPERATOR_HANDLE } from './identity';
export { hasRole } from './roles';
export { judge, type Rights, toVerdict } from './rulings';
export { normalizeRecipient, recipientsOf } from './recipients';
