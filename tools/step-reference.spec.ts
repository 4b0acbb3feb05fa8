import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { stepReference } from './step-reference';

it('has docs/steps.md as the step files say it; if not, run `npm run docs:steps`', () => {
  expect(readFileSync(join(__dirname, '../docs/steps.md'), 'utf8')).toBe(stepReference());
});
