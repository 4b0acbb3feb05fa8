const { paths } = require('./tsconfig.base.json').compilerOptions;

module.exports = {
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/e2e', '<rootDir>/tools'],
  testMatch: ['**/*.spec.ts'],
  globalSetup: '<rootDir>/tools/test-setup.mjs',
  globalTeardown: '<rootDir>/tools/test-teardown.mjs',
  // The tests mostly wait for servers, so two cores take three workers.
  maxWorkers: 3,
  // Only a hang should fail a test: many start real servers, perhaps on a busy machine.
  testTimeout: 120_000,
  transform: { '\\.ts$': '@swc/jest' },
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([name, [file]]) => [`^${name}$`, `<rootDir>/${file}`]),
  ),
};
