export type { Feature } from './feature';
export { GovernanceClient } from './governance-client';
export { OPEN_ROUTE } from './health';
export { LoadCache } from './load-cache';
export { overtaking } from './overtaking';
export { readSettings, Settings } from './settings';
export { type RunningService, type StartOptions, startService } from './start-service';
export type { OidcSettings } from './oidc-settings';
