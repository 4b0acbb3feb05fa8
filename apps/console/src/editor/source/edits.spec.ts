import { stringifyJson } from '@playbus/contracts';
import fc from 'fast-check';
import { stringify } from 'yaml';
import { insertIn, moveIn, renameKey, setIn } from './edits';
import { listAt, type Path, valueAt, withValue } from './paths';
import { readSource } from './syntax';

const FILE = `# Harbour rules
name:   'Moor a boat'   # shown on the quay

steps:
    # First the fee.
    -   id: fee
        say: "Due: 14"  # per night

    # Then the check.
    -   if: late
        then: [{ end: Too late. }]
# The end
`;

it('changes one value and keeps its quotes, its comment and every other byte', () => {
  expect(setIn(FILE, ['steps', 0, 'say'], 'Due: 20')).toBe(FILE.replace('14', '20'));
  expect(setIn(FILE, ['steps', 1, 'then', 0, 'end'], 'No.')).toBe(FILE.replace('Too late.', 'No.'));
});

it('leaves the text alone when the value is the same', () => {
  expect(setIn(FILE, [], readSource(FILE).value)).toBe(FILE);
});

it('keeps a comment out of a text that grows to several lines', () => {
  const edited = setIn(FILE, ['steps', 0, 'say'], 'One\nTwo');
  expect(valueAt(readSource(edited).value, ['steps', 0, 'say'])).toBe('One\nTwo');
  expect(edited).toContain('# per night');
});

it('puts a new item above the comment of the next one', () => {
  expect(insertIn(FILE, ['steps', 0], { say: 'Hi' })).toBe(
    FILE.replace('    # First', '    - say: Hi\n    # First'),
  );
});

it('moves an item with its comments, also into a list in brackets', () => {
  const moved = moveIn(FILE, ['steps', 0], ['steps', 1, 'then', 0]);
  expect(readSource(moved).value).toMatchObject({
    steps: [{ if: 'late', then: [{ id: 'fee' }, { end: 'Too late.' }] }],
  });
  expect(moved).toMatch(/then:\n +# First the fee\.\n +- +id: fee\n.*# per night/);
});

it('keeps JSON as JSON, with all the digits of an integer', () => {
  const text = '{\n  "id": 12345678901234567890,\n  "steps": [\n    { "say": "a" }\n  ]\n}\n';
  expect(insertIn(text, ['steps', 1], { end: null })).toBe(
    text.replace('"a" }', '"a" },\n    {\n      "end": null\n    }'),
  );
});

it('writes out an alias that is edited, and leaves its anchor alone', () => {
  const text = 'a: &base { x: 1 }\nb: *base\nc: { <<: *base, y: 2 }\n';
  expect(readSource(setIn(text, ['b', 'x'], 5)).value).toMatchObject({ a: { x: 1 }, b: { x: 5 } });
  expect(readSource(setIn(text, ['c', 'x'], undefined)).value).toMatchObject({ c: { y: 2 } });
});

it('renames a key in its place', () => {
  expect(renameKey('a: 1 # one\nb: 2\n', ['a'], 'true')).toBe('"true": 1 # one\nb: 2\n');
});

describe('on any document, however it is laid out', () => {
  const key = fc.constantFrom('a', 'b', 'if', 'odd key', '__proto__', '1');
  const text = fc.string({ unit: fc.constantFrom(...'ab :#-\n{}[],\'"'), maxLength: 6 });
  const { value } = fc.letrec<any>((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.oneof(text, fc.nat(9), fc.boolean(), fc.constant(null)),
      fc.array(tie('value'), { maxLength: 3 }),
      fc.array(fc.tuple(key, tie('value')), { maxLength: 3 }).map(Object.fromEntries),
    ),
  }));
  const layouts = [
    (root) => stringify(root, { blockQuote: false }),
    (root) => stringify(root, { indent: 4, indentSeq: false, nullStr: '', blockQuote: false }),
    (root) => stringify(root, { collectionStyle: 'flow', lineWidth: 20 }),
    (root) => stringifyJson(root, 2),
    (root) => stringifyJson(root),
  ];
  const pathsIn = (node, at: Path): Path[] =>
    typeof node === 'object' && node !== null
      ? [
          at,
          ...Object.entries(node).flatMap(([name, inner]) =>
            pathsIn(inner, [...at, Array.isArray(node) ? Number(name) : name]),
          ),
        ]
      : [at];
  const cases = fc
    .tuple(value, value, fc.constantFrom(...layouts), fc.nat(), value)
    .map(([first, second, layout, pick, given]: any[]) => {
      const written = layout({ first, list: [second], last: 1 });
      const root = readSource(written).value;
      const paths = pathsIn(root, []).slice(1);
      return { written, root, given, path: paths[pick % paths.length] };
    });
  const holds = (check) => fc.assert(fc.property(cases, check), { seed: 9, numRuns: 600 });
  const reads = (edited, expected) =>
    expect(stringifyJson(sorted(readSource(edited).value))).toBe(stringifyJson(sorted(expected)));
  const sorted = (node) =>
    typeof node !== 'object' || node === null
      ? node
      : {
          list: Array.isArray(node),
          of: Object.entries(node)
            .map(([name, inner]) => [name, sorted(inner)])
            .sort(),
        };

  it('sets', () =>
    holds(({ written, root, path, given }) =>
      reads(setIn(written, path, given), withValue(root, path, given)),
    ));

  it('removes', () =>
    holds(({ written, root, path }) =>
      reads(setIn(written, path, undefined), withValue(root, path, undefined)),
    ));

  it('inserts, and moves', () =>
    holds(({ written, root, path, given }) => {
      if (typeof path.at(-1) !== 'number') return;
      const list = path.slice(0, -1);
      const longer = listAt(root, list).toSpliced(path.at(-1), 0, given);
      reads(insertIn(written, path, given), withValue(root, list, longer));
      if (path[0] === 'list') return;
      const added = withValue(root, ['list', 1], valueAt(root, path));
      reads(moveIn(written, path, ['list', 1]), withValue(added, path, undefined));
    }));
});
