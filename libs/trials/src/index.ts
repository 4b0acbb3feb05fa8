export { chooseDefinition, type Definition, readDefinitions } from './definitions';
export { performDryRun } from './dry-run';
export { runScenarios, type ScenarioResult } from './scenarios';
export { offline, type Surroundings } from './surroundings';
export { readTestData, readTestFile } from './test-data';
