export { chooseDefinition, type Definition, readDefinitions } from './definitions';
export { performDryRun } from './dry-run';
export { runScenarios, type ScenarioResult } from './scenarios';
export type { Surroundings } from './surroundings';
export { readTestData, readTestFile } from './test-data';
