const { paths } = require('./tsconfig.base.json').compilerOptions;

module.exports = {
  roots: ['<rootDir>/apps', '<rootDir>/libs', '<rootDir>/e2e', '<rootDir>/tools'],
  testMatch: ['**/*.spec.ts'],
  globalSetup: '<rootDir>/tools/test-setup.mjs',
  globalTeardown: '<rootDir>/tools/test-teardown.mjs',
  testSequencer: '<rootDir>/tools/test-order.mjs',
  // The tests often wait for a timer or a lease, so it takes four workers to keep two cores busy.
  maxWorkers: 4,
  // Only a hang should fail a test: many start real servers, perhaps on a busy machine.
  testTimeout: 120_000,
  transform: { '\\.ts$': '@swc/jest' },
  moduleNameMapper: Object.fromEntries(
    Object.entries(paths).map(([name, [file]]) => [`^${name}$`, `<rootDir>/${file}`]),
  ),
};
