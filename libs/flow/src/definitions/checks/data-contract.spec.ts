import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_LIMITS, type DefinitionKind, type JsonObject } from '@playbus/contracts';
import { STEP_KINDS } from '@playbus/steps';
import { parse } from 'yaml';
import { checkDefinition } from '../check-definition';

const item = (more: JsonObject, nodeIds = ['it']) => ({ id: 'a', label: 'A', nodeIds, ...more });
const gets = (origin: string, nodeIds?: string[]) => [item({ origin, event: 'tide' }, nodeIds)];
const QUIET = { version: 1, mode: 'react', gets: gets('manual', ['tell']), stores: [] };
const TELL = { id: 'tell', tool: 'notify_user', user_id: 'pat', title: 'Tide', body: 'High' };
const TOLD = item({ kind: 'notification' }, ['tell']);

const check = (document: JsonObject, byAgent = true, kind: DefinitionKind = 'automation') =>
  checkDefinition(kind, { name: 'Tides', ...document }, DEFAULT_LIMITS, undefined, byAgent)
    .problems;
const withContract = (step: JsonObject, contract: JsonObject = {}) => ({
  steps: [TELL, step],
  metadata: { dataContract: { ...QUIET, reacts: [TOLD], ...contract } },
});
const declared = (heading: string): JsonObject => {
  if (heading === 'gets') return { gets: gets('external') };
  if (heading === 'stores') return { mode: 'ingest_and_react', stores: [item({ resource: 'x' })] };
  return { reacts: [TOLD, item({ kind: heading })] };
};

const HEADINGS = 'gets stores synap_write external_write notification agent process'.split(' ');
const WRITES = ['stores', 'synap_write'];
const mail = { subject: 'Tide', body: 'High at noon' };
const url = 'https://tides.example.com';

describe.each<[JsonObject, string[]]>([
  [{ tool: 'create_task', title: 'Check the moorings' }, WRITES],
  [{ tool: 'update_records', collection: 'boats', filter: 'true', set: { wet: true } }, WRITES],
  [{ tool: 'fetch', url }, ['gets', 'external_write']],
  [{ tool: 'fetch', url, method: 'POST' }, ['external_write']],
  [{ tool: 'fetch', url, method: '{{ trigger.payload.method }}' }, ['external_write']],
  [{ tool: 'webhook', url }, ['external_write']],
  [{ tool: 'call_external', url }, ['external_write']],
  [{ tool: 'send_email', ...mail, to: 'pat@example.org' }, ['external_write']],
  [{ tool: 'draft_for_approval', ...mail, recipient: 'pat@example.org' }, ['external_write']],
  [{ tool: 'draft_for_approval', ...mail }, ['notification']],
  [TELL, ['notification']],
  [{ tool: 'playbook_run', playbookName: 'Bail' }, ['process']],
])('the step %j', (fields, fitting) => {
  const step = { ...fields, id: 'it' };

  it('must be declared, also inside a loop', () => {
    const expected = [
      { severity: 'error', code: 'undeclared_step', message: expect.stringContaining('"it"') },
    ];
    expect(check(withContract(step))).toMatchObject(expected);
    const loop = { each: '{{ trigger.payload.boats }}', as: 'boat', do: [step] };
    expect(check(withContract(loop))).toMatchObject(expected);
  });

  it(`fits only ${fitting}`, () => {
    const fits = (heading: string) => check(withContract(step, declared(heading))).length === 0;
    expect(HEADINGS.filter(fits)).toEqual(fitting);
  });
});

it('knows the verb of every kind of step that has an action', () => {
  const silent = [...STEP_KINDS.values()].filter(({ mock, performs }) => mock && !performs);
  expect(silent.map(({ type }) => type)).toEqual([]);
});

it("accepts the manual's example", () => {
  const manual = readFileSync(join(__dirname, '../../../../../docs/definitions.md'), 'utf8');
  const example = manual.split('### Data contracts')[1].split('```')[1].replace('yaml', '');
  expect(check(parse(example))).toEqual([]);
});

it('asks nothing of a read, and warns of an item that does nothing', () => {
  const read = { id: 'it', tool: 'query_collection', collection: 'boats' };
  expect(check(withContract(read))).toEqual([]);
  expect(check(withContract(read, declared('stores')))).toMatchObject([
    { severity: 'warning', code: 'idle_declaration' },
  ]);
});

it.each<[JsonObject, string]>([
  [{ version: 2 }, 'version'],
  [{ gets: [] }, 'gets'],
  [{ mode: 'ingest' }, 'mode'],
  [{ gets: gets('manual', ['tel']) }, 'gets[0].nodeIds[0]'],
])("refuses an agent's %j, and only warns a person", (contract, path) => {
  const document = withContract({ end: 'Done' }, contract);
  const about = { path: `metadata.dataContract.${path}` };
  expect(check(document)).toMatchObject([{ ...about, severity: 'error' }]);
  expect(check(document, false)).toMatchObject([{ ...about, severity: 'warning' }]);
});

it('is required of an agent, for an automation and for a playbook that starts by itself', () => {
  const steps = [TELL];
  const trigger = { type: 'event', event: 'tide.turned' };
  expect(check({ steps })).toMatchObject([{ code: 'missing_contract' }]);
  expect(check({ steps, trigger }, true, 'playbook')).toMatchObject([{ code: 'missing_contract' }]);
  expect(check({ steps }, true, 'playbook')).toEqual([]);
  expect(check({ steps, trigger }, false)).toEqual([]);
});
