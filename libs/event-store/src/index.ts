export type { Appended, Commit } from './append/commit';
export { OwedEvents } from './backlog/owed-events';
export { Batcher, type Pending, UNHURRIED } from './batcher';
export { connectDatabase, migrate, type Migration } from './database/connect';
export { isOutage } from './database/errors';
export { KeyedConnection } from './database/keyed-connection';
export { inAnyCase } from './database/any-case';
export { fillPage, readCursor, readPage, toCursor, toPage } from './database/paging';
export { type Decision, EventLog } from './event-log';
export { DEFAULT_WORKSPACE_ID, derivedId, isUuid } from './ids';
export { jsonBytes } from './json-bytes';
export { DeadLetters } from './outbox/dead-letters';
export { decodeDelivery, type Publish } from './outbox/delivery';
export { Outbox } from './outbox/outbox';
export { Payloads } from './payloads';
export {
  type Change,
  deleteRow,
  insertRow,
  type ProjectedEvent,
  type Projection,
  type Table,
  updateRow,
} from './projections/change';
export { toEventView } from './read/event-row';
export type { EventFilter } from './read/event-filter';
export { findEvents, listEvents } from './read/list-events';
export { LogTail } from './read/log-tail';
export { scanEvents } from './read/scan-events';
export { type ScanKey, scanPage, scanPages } from './read/scan-pages';
export { siftPages } from './read/sift-pages';
export { Tallier } from './read/tallies';
export { workspaceIds } from './read/workspace-ids';
export { Rebuilder } from './rebuild/rebuilder';
export { Turns } from './turns';
