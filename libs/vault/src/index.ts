export { openVault } from './open-vault';
export { Unreadable, Vault } from './vault';
