import { callHttp, type HttpResponse } from '@playbus/contracts';
import { done, perform } from '../decision';
import { defineStep } from '../define-step';
import { optional } from '../fields/field';
import { body, headers, httpRequest, url } from '../fields/http';
import { choice } from '../fields/values';

export const webhook = defineStep({
  type: 'webhook',
  summary: 'Post to a URL. Any status but 2xx fails the step. Without a body it sends `{url}`.',
  isOutput: true,
  fields: {
    method: optional(choice(['POST', 'PUT', 'PATCH', 'DELETE'], 'Default: POST.')),
    url,
    headers: optional(headers),
    body: optional(body),
  },
  output: { status: '`sent`.', statusCode: 'The HTTP status.', url: 'Where it went.' },
  performs: callHttp,
  plan: ({ method = 'POST', url, headers, body = { data: { url } } }) =>
    perform(callHttp, httpRequest(method, url, headers, body)),
  finish: ({ status }: HttpResponse, { url }) => done({ status: 'sent', statusCode: status, url }),
  mock: () => ({ status: 200, headers: {}, body: {} }),
});
