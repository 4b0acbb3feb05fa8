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
export { type DefinitionRoutes, type Language, type NewEvent, PlaybusClient } from './client';
export { PlaybusError } from './playbus-error';
export { eachItem, type Paging } from './paging';
export { Proposed } from './proposed';
