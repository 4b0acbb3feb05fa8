export { AddressPolicy } from './address-policy';
export { CallFailed } from './call-failed';
export { guardedAgent } from './guarded-agent';
export { HttpClient } from './http-client';
