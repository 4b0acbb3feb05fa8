import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { DEFAULT_LIMITS } from '@playbus/contracts';
import { validateFiles } from '@playbus/flow';
import { parseAllDocuments } from 'yaml';

const ROOT = join(__dirname, '..');
const FENCE = /^```(\w*)\n([^]*?)^```$/gm;

const read = (path) => readFileSync(join(ROOT, path), 'utf8');
const filesIn = (folder, ending) =>
  readdirSync(join(ROOT, folder))
    .filter((name) => name.endsWith(ending))
    .map((name) => `${folder}/${name}`);
const documentsOf = (text) => parseAllDocuments(text).map((document) => document.toJS());
const problemsOf = (files) => validateFiles(files, DEFAULT_LIMITS);

const pages = [
  'README.md',
  'CHANGELOG.md',
  ...filesIn('docs', '.md'),
  'examples/publisher/README.md',
];
const proseOf = (page) => read(page).replace(FENCE, '');
const linksOf = (page) =>
  [
    ...proseOf(page)
      .replace(/`[^`\n]*`/g, '')
      .matchAll(/\]\(([^)\s]+)\)/g),
  ]
    .map(([, target]) => target)
    .filter((target) => !/^https?:/.test(target));

/** As GitHub makes them. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, '')
      .replaceAll(' ', '-'),
  );

/** A sample that shows only a part of a definition gets the rest. Other samples give nothing. */
function asDefinition(text) {
  const [sample] = documentsOf(text);
  const has = (...keys) => keys.some((key) => sample?.[key] !== undefined);
  if (has('expect')) return [];
  if (has('kind', 'steps', 'goalTemplate', 'flowDefinition')) return [text];
  if (Array.isArray(sample)) return [JSON.stringify({ steps: sample })];
  if (has('nodes')) return [JSON.stringify({ flowDefinition: sample })];
  if (has('trigger', 'guardrails', 'variables'))
    return [JSON.stringify({ ...sample, steps: [{ end: 'Done.' }] })];
  return [];
}

const samples = pages.flatMap((page) =>
  [...read(page).matchAll(FENCE)]
    .filter(([, language]) => ['yaml', 'json'].includes(language))
    .flatMap(([, , text]) => asDefinition(text))
    .map((source, index) => ({ page, number: index + 1, source })),
);

it.each(samples)('has no error in definition $number of $page', ({ source }) => {
  const problems = problemsOf([{ name: 'sample.yaml', source }]);
  expect(problems.filter(({ severity }) => severity === 'error')).toEqual([]);
});

it.each(pages)('resolves each link of %s', (page) => {
  const broken = linksOf(page).filter((link) => {
    const [path, anchor] = link.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
  });
  expect(broken).toEqual([]);
});

it('lists every page in the README', () => {
  expect(linksOf('README.md')).toEqual(expect.arrayContaining(filesIn('docs', '.md')));
});

describe('the examples', () => {
  const examples = filesIn('examples', '.yaml').map((name) => ({ name, source: read(name) }));

  it('have no problem', () => {
    expect(problemsOf(examples)).toEqual([]);
  });

  it('each have a scenario', () => {
    const flows = examples
      .flatMap(({ source }) => documentsOf(source))
      .filter(({ kind = 'playbook' }) => ['playbook', 'automation'].includes(kind));
    const scenarios = filesIn('examples/tests', '.test.yaml').map(read).flatMap(documentsOf);
    expect(new Set(scenarios.map(({ definition }) => definition))).toEqual(
      new Set(flows.map(({ name }) => name)),
    );
  });
});
