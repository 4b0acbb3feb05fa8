import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DateTime } from 'luxon';
import { eventually, type MockModel, type Playbus, startMockModel, startPlaybus } from './harness';
import { docx, oversizedWhenOpened, pdf } from './harness/documents';
import { ok } from './harness/flows';

const PLAYBOOKS = `
name: bill
variables:
  bill:
    type: document
    fields:
      supplier: { type: text }
      total: { type: number, label: Amount due }
      due_date: { type: date }
steps: [{ ask: Upload the bill., into: bill }, { end: "Filed \${bill.total}." }]
---
name: reason
variables:
  reason: { type: custom, description: Why it is sent back }
  phrase: { type: custom, secure: true }
steps: [{ ask: Why?, into: reason }, { ask: Your phrase?, into: phrase }]
---
name: visit
variables:
  day: { type: date }
  guests: { type: number }
steps: [{ ask: Which day?, into: day }, { ask: How many?, into: guests }]
`;
const LINES = ['Supplier: Fern Ltd', 'Amount due: $1,250.50', 'Due date: 14 March 2031'];
const BILL = { supplier: 'Fern Ltd', total: 1250.5, due_date: '2031-03-14' };

let playbus: Playbus;
let model: MockModel;

beforeAll(async () => {
  playbus = await startPlaybus();
  model = await startMockModel();
  expect((await ok(playbus.api.post('/apply', { source: PLAYBOOKS }))).problems).toEqual([]);
});
afterAll(() => Promise.all([playbus?.stop(), model?.stop()]));

async function talk(name: string, params = {}, api = playbus.api) {
  const { id } = (await ok(api.post(`/playbooks/${name}/run`, { params }))).run;
  const asked = () => eventually(async () => (await ok(api.get(`/runs/${id}`))).question ?? false);
  await asked();
  const send = (bytes: Buffer | string) =>
    api.raw('POST', `/runs/${id}/answer?fileName=upload`, bytes, {
      'content-type': 'application/octet-stream',
    });
  return {
    id,
    send,
    upload: (bytes: Buffer | string) => ok(send(bytes)),
    say: async (text: string) => {
      await asked();
      return ok(api.post(`/runs/${id}/answer`, { text }));
    },
  };
}

describe('without a model', () => {
  it("reads a starting value in its user's zone, and asks again for a doubtful answer", async () => {
    const timezone = 'Pacific/Kiritimati';
    const user = { handle: 'kit', email: 'kit@example.com', role: 'member', timezone };
    const userId = (await ok(playbus.api.post('/users', user))).id;
    const scopes = ['hub-protocol.read', 'hub-protocol.write'];
    const { key } = await ok(playbus.api.post('/keys', { kind: 'person', userId, scopes }));
    const tomorrow = () => DateTime.now().setZone(timezone).plus({ days: 1 }).toISODate();
    const before = tomorrow();
    const { say } = await talk('visit', { day: 'tomorrow' }, playbus.api.withKey(key));
    expect((await say('1.250')).question.problem).toContain('1250 or 1.2500');
    const { variables } = await say('twelve, please');
    expect(variables.guests).toBe(12);
    expect([before, tomorrow()]).toContain(variables.day);
    const refused = await playbus.api.post('/playbooks/visit/run', { params: { day: '03/04' } });
    expect(refused.body.problems).toMatchObject([{ code: 'invalid_param', path: 'params.day' }]);
  });

  it('refuses on save what it could not read answers for', async () => {
    const source = `
name: faulty
variables:
  twice: { type: code, pattern: '(a)\\1' }
  empty: { type: document }
  form: { type: document, fields: { size: { type: choice }, Size: {} } }
steps: [{ say: Hello }]`;
    const { problems } = await ok(playbus.api.post('/validate', { source }));
    expect(problems.map(({ code, path }: any) => `${code} ${path}`).sort()).toEqual([
      'duplicate_name variables.form.fields.Size',
      'invalid_pattern variables.twice.pattern',
      'missing_field variables.empty.fields',
      'missing_field variables.form.fields.size.options',
    ]);
  });

  it('takes a custom answer as typed, and no file for it', async () => {
    const { say, upload } = await talk('reason');
    expect((await upload('Too small')).question.problem).toContain('not a file');
    expect((await say('Well, it is too small.')).variables.reason).toBe('Well, it is too small.');
  });

  it.each([
    ['a PDF', pdf(['BILL', ...LINES])],
    ['a PDF with a second column', pdf(LINES.map((line) => `${line}\tPage no: 1`))],
    ['a PDF with a table', pdf(LINES.map((line) => line.replace(': ', '\t')))],
    ['a DOCX', docx([`BILL\n${LINES[0]}\n${LINES[2]}`, ['Amount due', '1.250,50']])],
    ['JSON', '\uFEFF{"supplier":"Fern Ltd","Amount due":1250.5,"dueDate":"2031-03-14"}'],
    ['UTF-16', Buffer.from(`\uFEFF${LINES.join('\r\n')}`, 'utf16le')],
    ['9 MB of text', `${'Terms and conditions apply.\n'.repeat(330_000)}${LINES.join('\n')}`],
  ])('reads %s', async (_kind, bytes) => {
    const { variables, conversation } = await (await talk('bill')).upload(bytes);
    expect(variables.bill).toEqual(BILL);
    expect(conversation[1]).toMatchObject({ kind: 'answer', text: 'upload' });
  });

  it('uploads the file that is named at the prompt', async () => {
    writeFileSync(join(playbus.folder, 'my bill.pdf'), pdf(LINES.slice(1)));
    const input = "lost.pdf\n'my bill.pdf'\nFern Ltd\n";
    const { stdout, stderr } = await playbus.cli(['playbook', 'run', 'bill'], { input });
    expect(stdout + stderr).toMatch(/no file to read at lost.pdf[^]*"supplier"[^]*Filed 1250.5/);
  });

  it('gives the reason for a file that it cannot read, and goes on', async () => {
    const { upload, send } = await talk('bill');
    const oversized = oversizedWhenOpened();
    for (const [bytes, reason] of [
      [oversized.docx, 'too much time or memory'],
      [oversized.pdf, 'too much time or memory'],
      [pdf([]), 'no text'],
      ['%PDF-1.4 and no more', 'damaged'],
      [docx(LINES).subarray(0, 80), 'damaged'],
      ['{"supplier":', 'not valid JSON'],
      [Buffer.from('Supplier: Café', 'latin1'), 'UTF-8'],
      ['\x89PNG\0\0', 'kind of file'],
    ] as const) {
      expect((await upload(bytes)).question.problem).toContain(reason);
    }
    expect((await send(Buffer.alloc(10 * 1024 * 1024 + 1))).status).toBe(413);
    expect((await upload(pdf(LINES))).variables.bill).toEqual(BILL);
  });
});

describe('with a model, after a restart', () => {
  let halfRead: Awaited<ReturnType<typeof talk>>;

  beforeAll(async () => {
    halfRead = await talk('bill');
    await halfRead.upload('Remark: an-unread-line\nAmount due: 1250.50\nDue date: 03/04/2031');
    await playbus.restart({ env: model.settings('anthropic') });
  });

  it('goes on asking for the missing fields, and has kept nothing else of the file', async () => {
    expect((await halfRead.say('Fern Ltd')).question.problem).toContain('"due_date"');
    const run = await halfRead.say('14 March 2031');
    expect(run.variables.bill).toEqual(BILL);
    const kept = await Promise.all(['/actions', '/events'].map((path) => playbus.api.get(path)));
    const all = JSON.stringify([run, kept.map(({ text }) => text), playbus.logs()]);
    expect(all).not.toContain('an-unread-line');
    expect(all).not.toContain(Buffer.from('Remark: an-unread-').toString('base64'));
  });

  it('has it understand a custom answer, but never a secure one', async () => {
    const { say } = await talk('reason');
    model.reply(
      '{"value":null,"problem":"Say what is wrong with it."}',
      { status: 500 },
      '```json\n{"value":"too small"}\n```',
    );
    expect((await say('Hello?')).question.problem).toBe('Say what is wrong with it.');
    expect((await say('It is too small.')).question.problem).toContain('status 500');
    expect((await say('It is too small.')).variables.reason).toBe('too small');
    expect((await say('purple walrus')).question).toBeUndefined();
    expect(model.requests).toHaveLength(3);
    expect(model.requests[2]!.text).toContain('Why it is sent back');
  });

  it('has it find fields in prose, and takes no value that it made up or guessed', async () => {
    const { say, upload } = await talk('bill');
    model.reply('{"supplier":"Fern Ltd","total":"$1,250.50","due_date":"2031-04-03"}');
    const run = await upload(pdf(['Please pay Fern Ltd $1,250.50 by 03/04/2031.']));
    expect(run.question.problem).toBe('Still needed: due_date. What is "due_date"?');
    expect((await say('14/03/2031')).variables.bill).toEqual(BILL);
  });
});
