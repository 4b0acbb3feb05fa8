export type { Answer, Api } from './api';
export { CHECKOUT, runCommand } from './command';
export { eventually } from './eventually';
export { type MockModel, startMockModel } from './mock-model';
export { type MockServer, startMockServer } from './mock-server';
export { type Playbus, startPlaybus } from './playbus';
export { scratchFolder } from './scratch';
export { startServers, type TestServers } from './servers';
