import { builtinModules } from 'node:module';
import nx from '@nx/eslint-plugin';
import { defineConfig, globalIgnores } from 'eslint/config';
import typescript from 'typescript-eslint';

const PURE = 'libs/{answers,contracts,expressions,flow,policy,steps,triggers}/**/*.ts';
const SPECS = '**/*.spec.ts';
const LIBRARIES = ['pure', 'infrastructure', 'client'];

export default defineConfig(
  globalIgnores(['**/dist', 'coverage', '.nx', '.playbus']),
  typescript.configs.recommended,
  {
    plugins: { '@nx': nx },
    rules: {
      // Needs Nx's project graph, which `npm run lint` computes first. The services are typed
      // "library" in their project.json because Nx lets nothing import an application.
      '@nx/enforce-module-boundaries': [
        'error',
        {
          checkDynamicDependenciesExceptions: ['@playbus/.*'],
          depConstraints: [
            { sourceTag: 'pure', onlyDependOnLibsWithTags: ['pure'] },
            { sourceTag: 'client', onlyDependOnLibsWithTags: ['pure'] },
            { sourceTag: 'infrastructure', onlyDependOnLibsWithTags: ['pure', 'infrastructure'] },
            { sourceTag: 'service', onlyDependOnLibsWithTags: LIBRARIES },
            { sourceTag: 'console', onlyDependOnLibsWithTags: ['pure', 'client'] },
            { sourceTag: 'cli', onlyDependOnLibsWithTags: [...LIBRARIES, 'service'] },
            { sourceTag: 'e2e', onlyDependOnLibsWithTags: [...LIBRARIES, 'service'] },
          ],
        },
      ],
      '@typescript-eslint/no-unused-vars': [
        'error',
        { argsIgnorePattern: '^_', ignoreRestSiblings: true },
      ],
      eqeqeq: ['error', 'always', { null: 'ignore' }],
      'no-eval': 'error',
      'no-new-func': 'error',
    },
  },
  {
    files: ['**/*.{ts,tsx}'],
    ignores: [SPECS],
    rules: { '@typescript-eslint/explicit-function-return-type': 'error' },
  },
  {
    files: [PURE],
    ignores: [SPECS],
    rules: {
      'no-restricted-imports': [
        'error',
        {
          paths: builtinModules,
          patterns: [
            {
              regex: '^(node:|@nestjs/|(typeorm|nats|pg|undici)(/|$))',
              message: 'A pure library does no input or output, and knows no framework.',
            },
          ],
        },
      ],
      'no-restricted-globals': ['error', 'process', 'fetch', 'crypto', 'performance', 'setTimeout'],
      'no-restricted-syntax': [
        'error',
        ...[
          'NewExpression[callee.name="Date"][arguments.length=0]',
          'MemberExpression[object.name=/^Date(Time)?$/][property.name="now"]',
          'MemberExpression[object.name="Math"][property.name="random"]',
        ].map((selector) => ({
          selector,
          message: 'Time and ids are arguments in a pure library.',
        })),
      ],
    },
  },
  { files: [SPECS], rules: { '@typescript-eslint/no-explicit-any': 'off' } },
  {
    files: ['jest.config.js', '**/*.cjs'],
    rules: { '@typescript-eslint/no-require-imports': 'off' },
  },
);
