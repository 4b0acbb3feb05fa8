export { keptSecret, writePrivateFile } from './data-folder';
export { type LocalServers, startLocalServers } from './local-servers';
export type { Server } from './processes/server';
