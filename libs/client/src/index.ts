export type {
  DeadLetter,
  EventView,
  IssuedPublisher,
  Json,
  JsonObject,
  Page,
  Problem,
  Run,
} from '@playbus/contracts';
export { PlaybusClient } from './client';
export { PlaybusError } from './playbus-error';
export { eachItem, type Paging } from './paging';
export { Proposed } from './proposed';
export type { DefinitionRoutes, Language, NewEvent } from './shapes';
