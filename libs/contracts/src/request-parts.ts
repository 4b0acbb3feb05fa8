import type { HttpRequest } from './messages/execution';

/** A copy of a request with each text changed. `part` is spelt as in a `SecretUse`. */
export function mapRequestParts(
  request: HttpRequest,
  change: (text: string, part: string) => string,
): HttpRequest {
  const { url, headers, body } = request;
  return {
    ...request,
    url: change(url, 'url'),
    headers: Object.fromEntries(
      Object.entries(headers).map(([name, text]) => [name, change(text, `headers.${name}`)]),
    ),
    ...(body !== undefined && { body: change(body, 'body') }),
  };
}
