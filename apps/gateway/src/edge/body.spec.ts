import { DEFAULT_LIMITS } from '@playbus/contracts';
import { readBody } from './body';

it.each([
  '{"text":k9-safe}',
  'k9-safe',
  '{"questionId":"the_code","text":k9-safe,"more":"and more"}',
])('does not quote the broken body %s, which may hold a secure value', (body) => {
  expect(readBody(Buffer.from(body), DEFAULT_LIMITS)).toMatchObject({
    code: 'invalid_json',
    message: expect.not.stringContaining('k9'),
  });
});
