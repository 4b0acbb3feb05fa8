import 'reflect-metadata';
import { DEFAULT_LIMITS } from '@playbus/contracts';
import { readLine } from './read-line';

const LINE = '{"time": "2026-11-03", "type": "firing.began", "data": {"by": "Zoé"}}';
const read = (bytes: Buffer) => readLine(bytes, DEFAULT_LIMITS, Date.UTC(2027, 0));

it('reads a line with a byte order mark and CRLF as a clean one', () => {
  expect(read(Buffer.from(`\ufeff${LINE}\r`))).toMatchObject({ data: { by: 'Zoé' } });
});

it.each([
  ['CR alone', Buffer.from(`${LINE}\r${LINE}`)],
  ['UTF-8', Buffer.from(LINE, 'utf16le')],
  ['UTF-8', Buffer.from(LINE, 'latin1')],
])('says "%s" of a file that was saved another way', (cause, bytes) => {
  expect(read(bytes)).toMatchObject({ message: expect.stringContaining(cause) });
});
