import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { compiled } from '../testing/definitions';

const page = readFileSync(join(__dirname, '../../../../docs/flows.md'), 'utf8');
const samples = [...page.matchAll(/```(?:yaml|json)\n([^`]+)```/g)].map(([, text]) => parse(text));

it.each(samples)('compiles sample %# of docs/flows.md without a problem', (sample) => {
  expect(compiled(sample.steps ?? sample, { templates: sample.templates }).problems).toEqual([]);
});
