import assert from 'node:assert/strict';
import type { Answer } from './api';

/** The body of an answer whose status is exactly 200. */
export async function succeed(request: Promise<Answer>): Promise<Answer['body']> {
  const { status, body, text } = await request;
  assert.equal(status, 200, `${status}: ${text}`);
  return body;
}

export function expectRefusal(
  { status, body, text }: Answer,
  expected: number,
  naming: string,
): void {
  assert.equal(status, expected, `${status}, not ${expected}: ${text}`);
  assert.equal(typeof body.error, 'string', text);
  assert.ok(body.error.includes(naming), `"${body.error}" does not name "${naming}".`);
}
