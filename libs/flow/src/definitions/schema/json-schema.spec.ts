import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parseAllDocuments } from 'yaml';
import { fileSchema } from './json-schema';

const ROOT = join(__dirname, '../../../../..');
const PUBLISHED = join(ROOT, 'playbus.schema.json');

it('is published as it is now (UPDATE_SCHEMA=1 rewrites the file)', () => {
  const text = `${JSON.stringify(fileSchema(), null, 2)}\n`;
  if (process.env.UPDATE_SCHEMA) writeFileSync(PUBLISHED, text);
  expect(readFileSync(PUBLISHED, 'utf8')).toBe(text);
});

describe('in a validator', () => {
  const accepts = new Ajv({ strict: false }).compile(fileSchema());
  const examples = readdirSync(join(ROOT, 'examples')).filter((name) => name.endsWith('.yaml'));

  it.each(examples)('accepts %s', (name) => {
    const documents = parseAllDocuments(readFileSync(join(ROOT, 'examples', name), 'utf8'));
    accepts(documents.map((document) => document.toJS()));
    expect(accepts.errors).toBeNull();
  });

  it.each([
    { goalTemplate: 'Count', descripton: 'A slip' },
    { kind: 'template' },
    { steps: [{ if: 'a', then: [{ tool: 'fetch', method: [] }] }] },
    { flowDefinition: { nodes: [{ id: 'a', type: 'fetch', data: { method: [] } }] } },
  ])('refuses %j', (document) => {
    expect(accepts(document)).toBe(false);
  });
});
