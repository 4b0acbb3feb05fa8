import { type Json, type JsonObject, parseJson, stringifyJson } from '@playbus/contracts';
import fc from 'fast-check';
import { bind, compileCondition, compileText, compileValue, EvaluationFailure } from './index';
import { type Destination, type Expression, fieldMatches, hostReferences, kindKey } from './index';
import { looksLikeJson, parseExpression, parseFilter, ParseProblem, parseTemplate } from './index';
import { parseTransform, parseValueTemplate, references, rewritePaths } from './index';
import { spellPath } from './index';

const now = Date.parse('2027-03-10T12:00:00.000Z');
const seeded = { seed: 20270310, numRuns: 2000 };

const scope = (names: JsonObject) => ({
  now,
  lookup: (name: string) => (Object.hasOwn(names, name) ? names[name] : undefined),
});

function tree(parsed: Expression | ParseProblem): Expression {
  if (parsed instanceof ParseProblem) throw new Error(parsed.message);
  return parsed;
}

const value = (text: string, names: JsonObject = {}) =>
  compileValue(tree(parseTemplate(text)))(scope(names));
const render = (text: string, destination: Destination, x: Json) =>
  compileText(tree(parseTemplate(text)), destination)(scope({ x }));

const order = {
  id: 'o1',
  profileSlug: 'order',
  title: 'Lamps',
  createdAt: '2027-03-01T00:00:00.000Z',
  changedAt: { stage: '2027-03-08T00:00:00.000Z' },
  properties: { stage: 'paid', total: '120.50', tags: ['rush', 'gift'], due: '2027-03-11' },
};
const lines = [{ sku: 'a', count: 2 }, { sku: 'b', count: 0.5 }, { count: 1 }];
const names = { order, lines, steps: { 'run-1': { output: [7] } }, empty: '', nothing: null };

describe('conditions', () => {
  const holds = (text: string) =>
    compileCondition(tree(parseExpression(text)))({
      ...scope(names),
      record: order,
      old: { ...order, properties: { ...order.properties, stage: 'open' } },
    });

  it.each([
    "stage = 'paid' and stage == \"paid\" && stage === 'paid'",
    "stage != 'x' AND stage !== 'x' AND stage <> 'x' AND absent != 'x'",
    'true OR false AND false',
    "NOT stage = 'x' AND !absent AND not(empty)",
    "total > 99 AND total != 120.5 AND total > '99'",
    '1 + 2 * 3 - -1 = 8 AND 7 % 4 = 3 AND 0.1 + 0.2 = 0.3',
    "stage in 'open', 'paid' AND stage IN ('paid') AND stage not-in ['x'] AND stage NOT IN ()",
    "tags contains 'rush' AND tags contains-any 'x','gift' AND 'gift' in order.tags",
    'absent IS NULL AND nothing is null AND empty IS NOT NULL AND {{ absent }} IS NULL',
    "title LIKE 'L_m%' AND title NOT LIKE 'l%'",
    'due = today + 1 AND due < now + 13_hours AND now - createdAt > 1_week',
    "'2027-03-10T14:00+05:00' < '2027-03-10T10:00Z'",
    'age_days = 9 AND days_since_stage_changed_at = 2 AND days_since_total_changed_at = 9',
    "changed('stage') AND NOT changed('total') AND old.stage = 'open' AND new.stage = 'paid'",
    'steps.run-1.output.0 = 7 AND steps["run-1"].output[0] - 1 = 6 AND lines.length = 3',
    "lines | length > 2 AND lines[*].sku = ['a', 'b']",
    'lines | slice: 2 | map: item.sku contains {{ lines[0].sku }}',
    "absent === '' AND nothing === '' AND empty === '' AND stage !== '' AND absent != ''",
    "stage = '{{ order.stage }}' AND stage = ${order.stage} AND 'it''s' = 'it\\'s'",
    '9007199254740993 != 9007199254740992 AND 9007199254740992 + 1 = 9007199254740993',
  ])('%s holds', (text) => expect(holds(text)).toBe(true));

  it.each([
    'absent >= 0 OR nothing >= 0 OR empty >= 0 OR empty <= empty OR [] >= 0',
    'stage = paid',
    "title contains 'Lam'",
    'absent + 1 > 0',
    'order.constructor OR lines.map OR toString',
  ])('%s does not', (text) => expect(holds(text)).toBe(false));

  it('fail on a missing placeholder', () => {
    expect(holds('total > {{ order.limit }}')).toMatchObject({ code: 'missing_value' });
  });

  it('match a pattern that would make a backtracking matcher hang', () => {
    const test = compileCondition(tree(parseExpression(`x LIKE '${'%a'.repeat(200)}%b'`)));
    expect(test(scope({ x: 'a'.repeat(100_000) }))).toBe(false);
  });
});

describe('templates', () => {
  it.each<Json>(['0000', '+15550100', '1e3', 'true', 0, false, null, 2n ** 53n + 1n])(
    'keep the type of a lone %p',
    (x) => expect([value('{{x}}', { x }), value('${x}', { x: [x] })]).toEqual([x, [x]]),
  );

  it.each<[string, Json]>([
    ['${{ order.total }} for {{{ order.title }}}', '$120.50 for {Lamps}'],
    ["{{ '{{' }}a}} {b} $c", '{{a}} {b} $c'],
    ['#{{ 9007199254740993 }} {{ order.tags }}', '#9007199254740993 ["rush","gift"]'],
    ["{{ absent.name | uppercase | default: empty | default: 'you' }}", 'you'],
    ['{{ 0 | default: 1 }}', 0],
    ['{{ lines[*].count | sum }}', 3.5],
    ["{{ lines | filter: item.count >= 1 | map: item.count * 2 | join: '+' }}", '4+2'],
    ['{{ lines | slice: 2 | map: "{{item.sku}}!" }}', ['a!', 'b!']],
    ["{{ now | date: 'd MMM, HH:mm', 'Asia/Tokyo' }}", '10 Mar, 21:00'],
    ["{{ order.due | date: 'DD.MM.YYYY', 'America/Denver' }}", '11.03.2027'],
    ["{{ order.total * 10 | currency: 'USD' }} {{ 0.256 | percent: 1 }}", '$1,205.00 25.6%'],
    ["{{ 1234.5 | number: 2, 'de' }} {{ 1.005 | round: 2 }}", '1.234,50 1.01'],
    ["{{ 'See https://example.com/a, then.' | url_extract }}", ['https://example.com/a']],
    ["{{ [1, '1', 1] | unique | json }}", '[1,"1"]'],
    ["{{ '1970-01-02' | to_ms }}", 86_400_000],
  ])('%s', (text, expected) => expect(value(text, names)).toEqual(expected));

  it.each<[string, Json]>([
    ["{{lines}} | filter:item.sku in 'a','b' | map:{{item.sku}} x{{item.count}}|slice:1", ['a x2']],
    ['Re: {{order.title}} | uppercase | trim', 'RE: LAMPS'],
    ['{{absent}} | default: 3', 3],
    ['{{lines.length}}', 3],
    ['a|b', 'a|b'],
  ])('take the transform form %s', (text, expected) => {
    expect(compileValue(tree(parseTransform(text)))(scope(names))).toEqual(expected);
  });

  it.each([
    ['Hi {{order.nmae}}', 'missing_value', '"order.nmae" is missing'],
    ['Hi {{ nothing }}', 'missing_value', '"nothing" is null'],
    ['{{order.constructor}}', 'missing_value', 'order.constructor'],
    ['{{ 1 + order.count | round }}', 'missing_value', 'order.count'],
    ['{{ lines | map: item.sku }}', 'missing_value', 'item.sku'],
    ['{{ order.title * 2 }}', 'wrong_type', '"order.title" (text)'],
    ['{{ order.total / 0 }}', 'wrong_type', 'zero'],
    ['{{ order.title | sum }}', 'wrong_type', 'needs a list'],
    ["{{ now | date: 'HH', 'Mars/Base' }}", 'wrong_type', 'zone'],
  ])('%s fails', (text, code, words) => {
    expect(value(text, names)).toMatchObject({ code, message: expect.stringContaining(words) });
  });

  it('look at a list afresh on each evaluation', () => {
    const data = { all: [1, 2], wanted: [1] };
    const [kept, same] = [
      compileValue(tree(parseExpression('all | filter: item IN wanted'))),
      scope(data),
    ];
    expect(kept(same)).toEqual([1]);
    data.wanted.push(2);
    expect(kept(same)).toEqual([1, 2]);
  });

  it('render once', () => {
    const x = '{{secrets.key}} $& $$5 ${x}';
    expect(value('<{{x}}>', { x })).toBe(`<${x}>`);
  });

  it('reach through a JSON value, in which __proto__ is a key like any other', () => {
    const parsed = parseValueTemplate(parseJson('{"__proto__":["{{x.__proto__}}",1]}'));
    const result = compileValue(parsed.tree)(scope({ x: parseJson('{"__proto__":2}') }));
    expect(stringifyJson(result)).toBe('{"__proto__":[2,1]}');
    expect(references(parsed.tree)).toMatchObject([{ at: ['__proto__', 0], offset: 2 }]);
    expect(parseValueTemplate({ a: ['{{'] }).problems).toMatchObject([{ at: ['a', 0] }]);
  });
});

describe('escaping', () => {
  it.each<[string, Destination, Json, string]>([
    ['https://h.test/?q={{x}}', 'url', 'a+b&c#d/é', 'https://h.test/?q=a%2Bb%26c%23d%2F%C3%A9'],
    ['https://h.test/{{x}}/b', 'url', '../a', 'https://h.test/..%2Fa/b'],
    ['{{x}}/b', 'url', 'https://h.test/a', 'https://h.test/a/b'],
    ['https://{{x}}.h.test', 'url', 'eu-1', 'https://eu-1.h.test'],
    ['https://me:{{x}}@h.test', 'url', 'p@/', 'https://me:p%40%2F@h.test'],
    [
      '{"a":{{x}},"b":{"c":{{x | json}}}}',
      'json',
      '1,"d":2',
      '{"a":"1,\\"d\\":2","b":{"c":"1,\\"d\\":2"}}',
    ],
    ['a={{x}}', 'form', '1&b=2', 'a=1%26b%3D2'],
    ['<b>{{x}}</b>', 'html', `<'&">`, '<b>&lt;&#39;&amp;&quot;&gt;</b>'],
    ['<@U1> {{x}}', 'slack', '<!here> "a"', '<@U1> &lt;!here&gt; "a"'],
  ])('%s as %s', (text, destination, x, expected) => {
    expect(render(text, destination, x)).toBe(expected);
  });

  it.each<[string, Destination, Json]>([
    ['https://h.test/a/{{x}}', 'url', '..'],
    ['https://h.test/a/{{x}}{{x}}?b', 'url', '.'],
    ['https://h.test/a/{{x}}', 'url', ''],
    ['https://{{x}}.h.test', 'url', 'other.test/'],
    ['https://h.test{{x}}', 'url', '@other.test'],
    ['Re: {{x}}', 'header', 'a\r\nBcc: b'],
  ])('%s as %s refuses %j', (text, destination, x) => {
    expect(render(text, destination, x)).toMatchObject({ code: 'unsafe_value' });
  });

  it('keeps any text inside its JSON string', () => {
    const stays = (x: string) => {
      expect(parseJson(render('{"a\\"":"{{x}}"}', 'json', x) as string)).toEqual({ 'a"': x });
    };
    stays('a","admin":true,"z":"');
    fc.assert(fc.property(fc.string(), stays), seeded);
  });

  it.each([
    ['https://h.test/{{a}}?b={{b}}', []],
    ['https://h.test?b={{b}}', []],
    ['{{base}}/{{a}}', ['base']],
    ['https://h.test:{{port}}/', ['port']],
    ['https:///{{a}}/b', ['a']],
    ['{{scheme}}://{{host}}', ['scheme', 'host']],
  ])('knows what chooses the host of %s', (text, roots) => {
    const url = tree(parseTemplate(text));
    expect(hostReferences(url).map(({ path }) => path[0])).toEqual(roots);
  });

  it('tells JSON from other text', () => {
    const texts = [' {"a": {{x}} }', '[{{x}}]', '{{x}}', '[note] {{x}}', '[todo] {{x}} [end]'];
    const answers = texts.map((text) => looksLikeJson(tree(parseTemplate(text))));
    expect(answers).toEqual([true, true, false, false, false]);
  });
});

describe('parsing', () => {
  it.each([
    ['a >', 3, 'Expected a value'],
    ['a = 1 AND', 9, 'Expected a value'],
    ['(a = 1', 6, 'Expected ")"'],
    ["a = 'b", 6, 'closing quote'],
    ['a b', 2, 'Expected an operator'],
    ['a = {{ b', 8, 'Expected "}}"'],
    ['a > now - 3_months', 10, 'duration'],
    ['age_hours > 2_days', 0, 'duration'],
    ['a | slice', 4, 'takes 1 argument'],
  ])('refuses %s', (text, offset, words) => {
    expect(parseExpression(text)).toMatchObject({
      offset,
      message: expect.stringContaining(words),
    });
  });

  it('suggests a pipe', () => {
    expect(parseTemplate('{{ a | upercase }}')).toMatchObject({
      code: 'unknown_pipe',
      hint: 'Did you mean "uppercase"?',
    });
  });

  it.each(['(', '[', '!', '-', '{{ ', "'{{ ", '1+', 'a.', 'a|map:{{ ', 'a|filter:('])(
    'refuses %s 10,000 deep',
    (opening) => {
      expect(parseExpression(`${opening.repeat(10_000)}a`)).toMatchObject({
        code: 'nested_too_deep',
      });
    },
  );

  it('refuses a name of many megabytes', () => {
    expect(parseExpression(`a['${'x'.repeat(9e6)}`)).toBeInstanceOf(ParseProblem);
  });

  it('takes 60 levels, and long flat text', () => {
    tree(parseExpression(`${'('.repeat(60)}a${')'.repeat(60)}`));
    tree(parseExpression(Array(2000).fill('a = 1').join(' OR ')));
    tree(parseTemplate(`${'{ $ words '.repeat(100_000)}{{ a }}`));
  });

  it('answers any text with a tree or a problem, and any tree with a value or a failure', () => {
    const words = fc.constantFrom(
      ...'{{ }} ${ } ( ) [ ] [*] . , : | \' " \\ = < ! - + / 1 0 2_days 1e999 now'.split(' '),
      ...'lines order item old.a NOT IN LIKE OR changed(a) map: filter: default: date sum'.split(
        ' ',
      ),
      ' ',
      '\ud800',
    );
    const soup = fc.array(words, { maxLength: 8 }).map((all) => all.join(''));
    const texts = fc.oneof(
      soup,
      soup.map((text) => `{{ lines ${text} }}`),
      fc.string(),
    );
    const parsers = fc.constantFrom(parseExpression, parseTemplate, parseTransform);
    const answers = fc.property(texts, parsers, (text, parse) => {
      const parsed = parse(text);
      if (parsed instanceof ParseProblem) return parsed.offset >= 0 && parsed.offset <= text.length;
      expect(parseJson(stringifyJson(parsed))).toEqual(parsed);
      const results = [compileValue(parsed)(scope(names)), bind(parsed, scope(names))];
      return [...results, compileText(parsed, 'url')(scope(names))].every(
        (one) => one !== undefined,
      );
    });
    fc.assert(answers, { ...seeded, numRuns: 10_000 });
  });
});

describe('inspecting a tree', () => {
  it('lists references with their roles and defaults', () => {
    const text = 'a > b AND {{ c[*].d | filter: item > e | default: f }} AND item';
    const found = references(tree(parseExpression(text)));
    expect(found.map((one) => [spellPath(one.path), one.role, one.defaulted])).toEqual([
      ['a', 'field', false],
      ['b', 'either', false],
      ['c[*].d', 'value', true],
      ['e', 'value', true],
      ['f', 'value', false],
      ['item', 'field', false],
    ]);
  });

  it('rewrites paths', () => {
    const moved = rewritePaths(tree(parseTemplate('{{ title }}!')), ({ path }) => [
      'order',
      ...path,
    ]);
    expect(compileText(moved)(scope(names))).toBe('Lamps!');
  });

  it('finds ties and lookups', () => {
    const filter = parseFilter('id IN {{ a[*].b }} AND c = 1 AND d = e AND (f = 1 OR g = 1)');
    expect(fieldMatches(filter.tree)).toMatchObject([
      { field: ['id'], operator: 'in', value: { path: ['a', null, 'b'] } },
      { field: ['c'], operator: '=', value: { value: 1 } },
    ]);
  });
});

describe('binding a filter', () => {
  it.each(["changed('a')", 'old.a = 1', "a | trim = 'b'", 'a LIKE b'])('refuses %s', (text) => {
    expect(parseFilter(text).problems).toMatchObject([{ code: 'bad_filter' }]);
  });

  it.each(['a = {{ absent }}', '{{ order.title }}'])('fails for %s', (text) => {
    expect(bind(parseFilter(text).tree, scope(names))).toBeInstanceOf(EvaluationFailure);
  });

  it('reads a bare name on the right from the scope, and one on the left from the record', () => {
    expect(bind(parseFilter('limit < limit').tree, scope({ limit: 5 }))).toMatchObject({
      tree: { left: { path: ['limit'] }, right: { value: 5 } },
    });
  });
});

it.each([
  ['Deals', 'deal'],
  ['people', 'Person'],
  ['sales_people', 'sales_person'],
  ['companies', 'COMPANY'],
  ['statuses', 'status'],
  ['addresses', 'address'],
])('%s and %s are one kind', (plural, singular) => {
  expect(kindKey(plural)).toBe(singular.toLowerCase());
  expect(kindKey(singular)).toBe(singular.toLowerCase());
});
