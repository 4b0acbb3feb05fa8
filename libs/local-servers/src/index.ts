export { unpackWithApt } from './binaries/apt';
export { keptSecret, writePrivateFile } from './data-folder';
export { type LocalServers, startLocalDatabase, startLocalServers } from './local-servers';
export { findNats } from './nats';
export { markOf, runningProcess } from './processes/identity';
export { launch, type Launched } from './processes/launch';
export type { Server } from './processes/server';
export { type DumpTool, findDumpTool, runningDatabase } from './dumps';
