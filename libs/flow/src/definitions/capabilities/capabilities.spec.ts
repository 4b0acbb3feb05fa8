import {
  DEFAULT_LIMITS,
  type HttpSpec,
  type JsonObject,
  MASK,
  parseJson,
  Refusal,
  type VerbSpec,
} from '@playbus/contracts';
import {
  builtInVerbs,
  httpVerbRequest,
  resolveCall,
  type ResolvedCall,
  shapeResponse,
} from '@playbus/steps';
import fc from 'fast-check';
import { checkDefinition, loadRunnable } from '../check-definition';
import { verbsOf } from './verbs';

const declared = (verb: object): JsonObject => ({
  name: 'Tides',
  baseUrl: 'https://tides.example/v1/',
  verbs: [{ name: 'tide', pathTemplate: '/ports', ...verb }],
});
const codes = (kind: 'capability' | 'agent' | 'playbook', document: JsonObject, verbs?: string[]) =>
  checkDefinition(kind, document, DEFAULT_LIMITS, undefined, false, verbs).problems.map(
    ({ code }) => code,
  );

function request(verb: object, input: JsonObject) {
  const [{ http, parameters }] = verbsOf(declared(verb)) as [VerbSpec];
  return httpVerbRequest(http as HttpSpec, parameters, input);
}

describe('a capability', () => {
  const server = { name: 'Depot', url: 'https://depot.example/mcp' };
  it.each<[JsonObject, string[]]>([
    [declared({}), []],
    [
      declared({ pathTemplate: 'https://{{ host }}/x', parameters: { host: 'string' } }),
      ['invalid_field'],
    ],
    [
      declared({ query: { port: '{{ prot }}' }, parameters: { port: 'string' } }),
      ['unknown_parameter'],
    ],
    [declared({ headers: { key: '{{ secrets.key | json }}' } }), ['misplaced_secret']],
    [declared({ parameters: { today: 'string' } }), ['invalid_name']],
    [declared({ query: { at: '{{ now }}' } }), ['invalid_field']],
    [declared({ name: 'send_email' }), ['duplicate_name']],
    [declared({ body: { a: 1 } }), ['invalid_field']],
    [{ ...server, auth_type: 'none', auth_config: {}, enabled: true }, []],
    [{ ...server, auth_type: 'bearer', auth_config: { token: 'abc' } }, ['plain_credential']],
    [{ ...server, auth_type: 'bearer' }, ['missing_field']],
    [{ ...server, url: 'https://me:pw@depot.example' }, ['invalid_field']],
  ])('%j has the problems %j', (document, expected) => {
    expect(codes('capability', document)).toEqual(expected);
  });

  it('takes a tool for a write unless told otherwise, and the definition has the last word', () => {
    const tools = ['a.b', 'c', 'd', 'e'].map((name) => ({
      name,
      description: '',
      inputSchema: {},
      readOnlyHint: name > 'c',
    }));
    const verbs = verbsOf({ ...server, prefix: 'x_', reads: ['c'], writes: ['e'] }, tools);
    expect(verbs.map(({ name, risk }) => `${name} ${risk}`)).toEqual([
      'x_a_b send',
      'x_c read',
      'x_d read',
      'x_e send',
    ]);
  });
});

describe("an HTTP verb's request", () => {
  it('carries any text as that text, in its path, query and body', () => {
    const verb = {
      method: 'POST',
      pathTemplate: '/ports/p{{ text }}',
      query: { q: 'a&b {{ text }}' },
      body: { note: '{{ text }}' },
      parameters: { text: 'string' },
    };
    const tricky = fc.constantFrom('{{ secrets.key }}', '../..', '?x=1#y', MASK, 'Qsecret0n0"Z');
    fc.assert(
      fc.property(fc.oneof(fc.string({ unit: 'grapheme' }), tricky), (text) => {
        const sent = request(verb, { text });
        if (sent instanceof Refusal) throw new Error(sent.message);
        const { pathname, searchParams } = new URL(sent.url);
        expect(pathname.split('/').map(decodeURIComponent)).toEqual([
          '',
          'v1',
          'ports',
          `p${text}`,
        ]);
        expect([...searchParams]).toEqual([['q', `a&b ${text}`]]);
        expect([parseJson(sent.body ?? ''), sent.secrets]).toEqual([{ note: text }, []]);
      }),
      { seed: 7, numRuns: 60 },
    );
  });

  it.each(['..', '.', ''])('is refused if "%s" would be a part of its path', (port) => {
    const verb = { pathTemplate: '/ports/{{ port }}', parameters: { port: 'string' } };
    expect(request(verb, { port })).toMatchObject({ code: 'unsafe_value' });
  });

  it('leaves out what was not given, fills defaults, repeats a list and masks a secret', () => {
    const parameters = { day: 'string?', unit: { type: 'string', default: 'm' }, port: 'array' };
    const verb = { parameters, headers: { 'X-Key': '{{ secrets.key }}' } };
    expect(request(verb, { port: ['Oban', 'Uig'] })).toMatchObject({
      url: 'https://tides.example/v1/ports?unit=m&port=Oban&port=Uig',
      headers: { 'x-key': MASK },
      secrets: [{ name: 'key', part: 'headers.x-key' }],
    });
  });

  it('has its answer shaped, or refused if the list is not there', () => {
    const shape = {
      collectionPath: 'data.rows',
      item: { high: 'times[0]' },
      headers: { next: 'X-Next' },
    };
    const answer = (body: JsonObject) =>
      shapeResponse(shape, { status: 200, headers: { 'x-next': '2' }, body });
    expect(answer({ data: { rows: [{ times: [6] }, {}] } })).toEqual({
      items: [{ high: 6 }, { high: null }],
      count: 2,
      next: '2',
    });
    expect(answer({})).toMatchObject({ code: 'unexpected_response' });
  });
});

describe('a call by name', () => {
  const resolve = (verb: string, input: JsonObject, readOnly?: boolean) =>
    resolveCall({ verb, input, readOnly }, [], 0);

  it.each(builtInVerbs())('of $name comes to $action, and has a mock result', (verb) => {
    const { name, action, risk, parameters } = verb;
    const more =
      {
        entity_update: ['title'],
        notify_user: ['body'],
        facet_update: ['facetId', 'status'],
        facet_detach: ['facetId'],
      }[name] ?? [];
    const names = [...((parameters.required ?? []) as string[]), ...more];
    const call = resolve(
      name,
      Object.fromEntries(names.map((one) => [one, 'a@b.example'])),
    ) as ResolvedCall;
    expect(call).toMatchObject({ verb: { name: action, risk } });
    expect(call.finish(call.mock())).toEqual(expect.any(Object));
  });

  it('reads null as left out, and is refused for what does not fit', () => {
    expect(
      resolve('create_task', { title: 'Oil', due_date: '2027-02-01', assignee: null }),
    ).toMatchObject({ args: { title: 'Oil' } });
    expect(resolve('create_task', { titel: 'Oil' })).toMatchObject({
      problems: [{ code: 'missing_parameter' }, { code: 'unknown_parameter' }],
    });
    expect(resolve('create_task', { title: 'Oil' }, true)).toMatchObject({ code: 'verb_writes' });
    expect(resolve('query', { profileSlug: 'boat', filter: 'length >' })).toBeInstanceOf(Refusal);
    expect(resolve('create_tsk', {})).toMatchObject({
      message: expect.stringContaining('create_task'),
    });
  });
});

describe('steps', () => {
  const playbook = (...steps: JsonObject[]) => ({ name: 'Help', steps });

  it('take a name near a kind of step for a slip, unless the workspace has that verb', () => {
    const document = playbook({ tool: 'create_tasks', name: 'Ann' });
    expect(codes('playbook', document)).toEqual(['unknown_tool']);
    expect(codes('playbook', document, ['create_tasks'])).toEqual([]);
  });

  it('make their run need the verbs of capabilities that they name', () => {
    const document = playbook(
      { tool: 'create_tasks' },
      { tool: 'skill', skillName: 'tide' },
      { worker_type: 'analyst', instructions: 'Look.', allowed_tools: ['query', 'web_search'] },
    );
    expect(loadRunnable('playbook', document, DEFAULT_LIMITS)).toMatchObject({
      needsVerbs: ['create_tasks', 'tide', 'web_search'],
    });
  });
});

it('runs an agent that has a schedule as an automation of one step', () => {
  const agent = {
    name: 'Night watch',
    type: 'analyst',
    tool_names: ['tide'],
    schedule: '0 3 * * *',
  };
  expect(checkDefinition('agent', agent, DEFAULT_LIMITS).triggers).toMatchObject([
    { type: 'schedule' },
  ]);
  expect(loadRunnable('automation', agent, DEFAULT_LIMITS)).toMatchObject({
    needsVerbs: ['tide'],
    flow: expect.any(Object),
  });
  expect(
    checkDefinition('agent', { ...agent, schedule: 'nightly' }, DEFAULT_LIMITS).problems,
  ).toMatchObject([{ path: 'schedule' }]);
});
