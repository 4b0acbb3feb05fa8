// A bundle of its own, which the other commands never have to parse.
export { readTestData, readTestFile, runScenarios } from '@playbus/trials';
