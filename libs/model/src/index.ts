export { Model, ModelFailure } from './model';
export { type ModelSettings, readModelSettings } from './model-settings';
