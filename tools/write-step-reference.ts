// Usage: npm run docs:steps
import { writeFileSync } from 'node:fs';
import { stepReference } from './step-reference';

writeFileSync('docs/steps.md', stepReference());
