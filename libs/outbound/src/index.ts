export { AddressPolicy, bareHost } from './address-policy';
export { CallFailed } from './call-failed';
export { type Discretion, maskJson } from './discretion';
export { exchange } from './exchange';
export { mayPass, retryAfterMs } from './read-response';
export { guardedAgent } from './guarded-agent';
export { listsHost, portOf, readHostEntry } from './host-list';
export { HttpClient } from './http-client';
