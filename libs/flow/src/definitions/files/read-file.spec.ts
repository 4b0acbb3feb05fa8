import { DEFAULT_LIMITS, type JsonObject, parseJson, stringifyJson } from '@playbus/contracts';
import fc from 'fast-check';
import { readDefinitionFile } from './read-file';
import { validateFiles } from './validate-files';
import { commentsOf, writeDefinitionFile } from './write-file';

const read = (source: string, name = 'shop/restock.yaml') =>
  readDefinitionFile({ name, source }, DEFAULT_LIMITS);
const validate = (source: string) => validateFiles([{ name: 'a.yaml', source }], DEFAULT_LIMITS);
const places = (source: string) =>
  validate(source).map(({ line, column, code }) => `${line}:${column} ${code}`);
const values = (text: string) => read(`kind: constants\nvalues:\n${text}`).entries[0].fields.values;

const SAMPLE = `# Tells the buyer.
name: Low stock
trigger: { type: event, event: stock.low, filters: { left: { $lt: 5 } } }
variables:
  floor: { type: number, default: 5 }
steps:
  # First the sum.
  - id: gap
    tool: compute
    operation: subtract
    left: "\${floor}"
    right: "{{ trigger.payload.data.left }}"
  - end: Short by {{ steps.gap.result }}.
`;

describe('reading', () => {
  it('tells the kind and the name of each document', () => {
    const { entries, problems } = read(
      [
        'goalTemplate: Count',
        'name: Graph\nflowDefinition: {}',
        '',
        'kind: template\nslug: hello',
      ].join('\n---\n'),
    );
    expect(problems).toEqual([]);
    expect(entries.map(({ kind, fields }) => [kind, fields.name])).toEqual([
      ['playbook', 'restock'],
      ['automation', 'Graph'],
      ['template', 'hello'],
    ]);
  });

  it('reads a JSON list, indented with tabs, as several documents', () => {
    const source = JSON.stringify(
      [
        { name: 'a', steps: [] },
        { name: 'b', steps: [] },
      ],
      null,
      '\t',
    );
    expect(read(source).entries.map(({ fields }) => fields.name)).toEqual(['a', 'b']);
  });

  it.each([
    ['a byte order mark and CRLF', `\uFEFF${SAMPLE.replaceAll('\n', '\r\n')}`],
    ['bare CR', SAMPLE.replaceAll('\n', '\r')],
    ['document marks', `%YAML 1.2\n---\n${SAMPLE}...\n\n`],
  ])('gives the same with %s', (_, source) => {
    expect(read(source).entries[0].fields).toEqual(read(SAMPLE).entries[0].fields);
  });

  it('keeps big integers, and what YAML 1.1 would have made a boolean or a date', () => {
    expect(values('  id: 9007199254740993\n  small: 7\n  on: no\n  day: 2027-01-31')).toEqual({
      id: 9007199254740993n,
      small: 7,
      on: 'no',
      day: '2027-01-31',
    });
  });

  it('takes __proto__ as a key, and makes text storable', () => {
    expect(stringifyJson(values('  __proto__: { a: "\\0" }'))).toBe('{"__proto__":{"a":"\uFFFD"}}');
  });

  it.each(['été', '한글', 'が'])('keeps a decomposed %s as it is, and says where it is', (word) => {
    const saved = word.normalize('NFD');
    expect(values(`  a: ${saved}`)).toEqual({ a: saved });
    expect(places(`steps:\r\n  - end: ${saved}`)).toEqual(['2:10 decomposed_accent']);
    expect(places(`steps:\r\n  - end: ${word} हिन्दी`)).toEqual([]);
  });

  it("finds a playbook's own template in any letter case", () => {
    const step = '{ tool: draft_for_approval, template: PRÊT, recipient: a@example.com }';
    expect(places(`templates: { prêt: { subject: A, body: B } }\nsteps: [${step}]`)).toEqual([]);
  });

  it('expands aliases and merges', () => {
    expect(values('  a: &base { x: 1, y: 2 }\n  b: { y: 3, <<: *base }\n  c: *base')).toEqual({
      a: { x: 1, y: 2 },
      b: { x: 1, y: 3 },
      c: { x: 1, y: 2 },
    });
  });
});

describe('problems', () => {
  const laughs = Array.from(
    { length: 12 },
    (_, level) => `l${level}: &l${level} [${Array(9).fill(level ? `*l${level - 1}` : 'ha')}]`,
  ).join('\n');

  it.each([
    ['', '1:1 empty_file'],
    ['just a sentence', '1:1 invalid_document'],
    ['name: a\nstep: []', '2:1 unknown_field'],
    ['kind: agent', '1:1 missing_field'],
    ['goalTemplate: a\ngoalTemplate: b', '2:1 duplicate_key'],
    ['goalTemplate: &a [*a]', '1:19 unknown_anchor'],
    ['goalTemplate: !secret a', '1:15 invalid_syntax'],
    ['goalTemplate: a\nmetadata: { n: .inf }', '2:16 invalid_number'],
    ['goalTemplate: a\nmetadata: { phone: +15550100 }', '2:20 read_as_number'],
    ['goalTemplate: a\n---\nname: b\ngoalTemplate: Ask {whom} now', '4:20 undeclared_param'],
    [
      '{\n  "goalTemplate": "a",\n  "stages": [{ "key": "a", "name": "A" }]\n}',
      '3:14 missing_field',
    ],
    [SAMPLE.replace('steps.gap', 'steps.gpa'), '13:28 unknown_step'],
  ])('places the one in %j', (source, expected) => {
    expect(places(source)).toEqual([expected]);
  });

  it.each([
    ['a.json', '{"steps": [], "metadata": {"n": 5 // five\n}}', 'no JSON value'],
    ['a.json', '// Mine\n{"steps": []}', 'comments'],
    ['a.yaml', '```yaml\nsteps: []\n```', 'Markdown'],
    ['a.yaml', 'name:\u00a0Mine\nsteps: []', 'no-break space'],
  ])('names the cause in %s %j', (name, source, cause) => {
    expect(read(source, name).problems).toMatchObject([
      { message: expect.stringContaining(cause) },
    ]);
  });

  it('says to quote a value that starts with a placeholder', () => {
    expect(validate('steps:\n  - end: {{ total }}')).toMatchObject([
      { line: 2, hint: 'Put the whole value in quotes.' },
    ]);
  });

  it.each([
    [laughs, 'aliases_too_large'],
    ['#'.repeat(DEFAULT_LIMITS.definitionBytes + 1), 'definition_too_large'],
    [`steps: ${'['.repeat(70)}${']'.repeat(70)}`, 'nested_too_deep'],
    [`steps: ${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'nested_too_deep'],
  ])('refuses what is past a limit (%#)', (source, code) => {
    const { entries, problems } = read(source);
    expect([entries, problems[0].code]).toEqual([[], code]);
  });

  it('answers any text with definitions or problems, each with its place', () => {
    const pieces = fc.constantFrom(
      ...'\n|\n  |\t|: |- |? |[|]|{|}|{{|"|\'|&a |*a|!|<<: |---\n|#|,|\0|null|1|steps|type|\\'.split(
        '|',
      ),
    );
    const edits = fc.array(fc.tuple(fc.nat(SAMPLE.length), fc.nat(12), pieces), { maxLength: 4 });
    const edited = edits.map((list) =>
      list.reduce(
        (text, [at, cut, piece]) => text.slice(0, at) + piece + text.slice(at + cut),
        SAMPLE,
      ),
    );
    const keys = fc.constantFrom(
      ...'name slug trigger triggers triggerConfig variables params stages steps flowDefinition action guardrails'.split(
        ' ',
      ),
    );
    const texts = fc.oneof(
      fc.string({ unit: 'binary' }),
      fc.array(pieces, { maxLength: 30 }).map((parts) => parts.join('')),
      fc.dictionary(keys, fc.jsonValue()).map((fields) => JSON.stringify(fields)),
      edited,
    );
    fc.assert(
      fc.property(texts, (source) => {
        const problems = validate(source);
        expect(read(source).entries.length + problems.length).toBeGreaterThan(0);
        expect(problems.filter(({ line = 0, column = 0 }) => line < 1 || column < 1)).toEqual([]);
      }),
      { seed: 7, numRuns: 2000 },
    );
  });
});

describe('writing', () => {
  const write = (document: JsonObject, source: string | null) =>
    writeDefinitionFile({
      kind: 'playbook',
      document,
      source,
      status: 'active',
      defaultStatus: 'active',
    }).source;
  const { fields } = read(SAMPLE).entries[0];

  it('leaves a source that says the same as it is', () => {
    expect(write(fields, SAMPLE)).toBe(SAMPLE);
  });

  it('keeps the comments of a source that it edits', () => {
    const changed = { ...fields, name: 'true', steps: [{ say: 'Hello' }, ...(fields.steps as [])] };
    const source = write(changed, SAMPLE);
    expect(read(source).entries[0].fields).toEqual(changed);
    expect(commentsOf(source)).toBe('# Tells the buyer.\n# First the sum.\n');
  });

  it('writes any document so that it reads back the same', () => {
    const data = fc.oneof(
      fc.jsonValue({ stringUnit: 'binary' }),
      fc.jsonValue(),
      fc.bigInt(),
      fc.constant({ '<<': { a: 1 } }),
      fc.constant({ 'e\u0301': '\n\u0303 \u1112\u1161' }),
    );
    fc.assert(
      fc.property(data, fc.constantFrom(null, SAMPLE, '{"steps": []}'), (value, source) => {
        const document = parseJson(stringifyJson({ ...fields, metadata: { value } })) as JsonObject;
        expect(read(write(document, source)).entries[0].fields).toEqual(document);
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});
