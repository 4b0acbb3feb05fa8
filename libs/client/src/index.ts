export { type DefinitionRoutes, type Language, PlaybusClient } from './client';
export { PlaybusError } from './playbus-error';
export { eachItem, type Paging } from './paging';
export { Proposed } from './proposed';
