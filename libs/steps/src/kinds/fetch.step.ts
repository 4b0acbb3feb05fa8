import { callHttp, type HttpResponse } from '@playbus/contracts';
import { fail, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { body, headers, httpRequest, METHODS, url } from '../fields/http';
import { choice } from '../fields/values';

const NO_BODY = 'A GET or HEAD request has no body.';

export const fetch = defineStep({
  type: 'fetch',
  summary: 'Call a URL. Any status but 2xx fails the step.',
  fields: {
    method: optional(choice(METHODS, 'Default: GET.')),
    url,
    headers: optional(headers),
    body: optional(body),
  },
  output: {
    status: 'The HTTP status.',
    headers: 'By lower-case name.',
    body: 'Parsed if it is JSON.',
  },
  // Synap's editor leaves an empty body on every request.
  respell: ({ body = '', ...rest }) => (body === '' ? rest : { ...rest, body }),
  check({ method = 'GET', body }, report) {
    if (body === undefined || typeof method !== 'string' || !/^(?:get|head)$/i.test(method)) return;
    report('invalid_field', ['body'], NO_BODY, 'Set "method" to POST, PUT or PATCH.');
  },
  performs: callHttp,
  assumes: { method: 'GET' },
  plan({ method = 'GET', url, headers, body }) {
    if (body && (method === 'GET' || method === 'HEAD')) return fail('invalid_field', NO_BODY);
    return perform(callHttp, httpRequest(method, url, headers, body));
  },
  mock: (): HttpResponse => ({ status: 200, headers: {}, body: {} }),
});
