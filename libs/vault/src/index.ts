export { checkSecretKey, openVault, opensDataKey } from './open-vault';
export { Unreadable, Vault } from './vault';
export { RunValues } from './run-values';
