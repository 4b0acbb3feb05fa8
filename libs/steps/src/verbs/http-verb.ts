// The request of a declared HTTP verb, and what is kept of its answer.
import {
  type HttpRequest,
  type HttpResponse,
  type HttpSpec,
  isJsonObject,
  type Json,
  type JsonObject,
  memberOf,
  ownValue,
  Refusal,
  type VerbInfo,
} from '@playbus/contracts';
import { parseValueTemplate, references } from '@playbus/expressions';
import { InputFault, type Perform } from '../decision';
import type { Situation } from '../define-step';
import { fetch } from '../kinds/fetch.step';
import { markSecrets } from '../secrets';
import { renderFields } from './render-fields';

const LONE_NAME = /^\{\{\s*(\w+)\s*\}\}$/;
const PLACEHOLDERS = /(\{\{.*?\}\}|\$\{.*?\})/;
const DOT_SEGMENT = /\/(?:\.|%2e){1,2}(?=\/|$)/i;

/** Leaves out each key whose whole value is a parameter that was not given. */
function pruned(template: Json, values: JsonObject): Json {
  if (Array.isArray(template)) return template.map((item) => pruned(item, values));
  if (!isJsonObject(template)) return template;
  const kept = Object.entries(template).filter(([, value]) => {
    const name = typeof value === 'string' ? LONE_NAME.exec(value)?.[1] : undefined;
    return name === undefined || Object.hasOwn(values, name);
  });
  return Object.fromEntries(kept.map(([key, value]) => [key, pruned(value, values)]));
}

/** As a template. A list repeats its key. */
function queryText(query: JsonObject, values: JsonObject): string {
  const pairs = Object.entries(pruned(query, values) as JsonObject).flatMap(([key, written]) => {
    const name = LONE_NAME.exec(String(written))?.[1];
    const list = name && ownValue(values, name);
    const texts = Array.isArray(list) ? list.map((_, at) => `{{ ${name}[${at}] }}`) : [written];
    return texts.map((text) => {
      const parts = String(text).split(PLACEHOLDERS);
      const encoded = parts.map((part, at) => (at % 2 ? part : encodeURIComponent(part)));
      return `${encodeURIComponent(key)}=${encoded.join('')}`;
    });
  });
  return pairs.join('&');
}

function withDefaults({ properties = {} }: JsonObject, input: JsonObject): JsonObject {
  const defaults = Object.entries(properties as Record<string, JsonObject>).flatMap(
    ([name, schema]) => (schema.default === undefined ? [] : [[name, schema.default] as const]),
  );
  return { ...Object.fromEntries(defaults), ...input };
}

/** With masks in place of its secrets, as a `fetch` step would ask for it. */
export function httpVerbRequest(
  { method, url: path, query = {}, headers = {}, body }: HttpSpec,
  parameters: VerbInfo['parameters'],
  input: JsonObject,
): HttpRequest | Refusal {
  const values = withDefaults(parameters, input);
  const search = queryText(query, values);
  const source: JsonObject = {
    method,
    url: search ? `${path}${path.includes('?') ? '&' : '?'}${search}` : path,
    headers: pruned(headers, values),
    ...(body !== undefined && { body: pruned(body, values) }),
  };
  const secrets = references(parseValueTemplate(source).tree).flatMap(({ path: [root, name] }) =>
    root === 'secrets' ? String(name) : [],
  );
  try {
    const rendered = markSecrets([...new Set(secrets)], (markers) =>
      renderFields(fetch.fields, source, { ...values, secrets: markers }, 0),
    );
    const request = (fetch.plan(rendered, {} as Situation) as Perform)
      .args as unknown as HttpRequest;
    const [sent = '', written = ''] = [request.url, path.replaceAll('{{', 'x')].map(
      (url) => url.split('?')[0],
    );
    const gaps = (url: string): number => url.split('/').filter((part) => !part).length;
    if (!DOT_SEGMENT.test(sent) && gaps(sent) === gaps(written)) return request;
    const message = 'A value in the path is empty, "." or "..", which would lead to another path.';
    return new Refusal('invalid', 'unsafe_value', message);
  } catch (error) {
    if (error instanceof InputFault) return new Refusal('invalid', error.code, error.message);
    throw error;
  }
}

/** `path` is `a.b[0].c`, or empty for the value itself. */
function valueAt(root: Json, path: string): Json {
  return (path.replace(/^\$(?=[.[]|$)/, '').match(/[^.[\]]+/g) ?? []).reduce<Json>(
    (value, key) => memberOf(value, key) ?? null,
    root,
  );
}

function picked(root: Json, paths: Record<string, string> = {}): JsonObject {
  return Object.fromEntries(Object.entries(paths).map(([key, path]) => [key, valueAt(root, path)]));
}

export function shapeResponse(
  shape: HttpSpec['responseShape'],
  { body, headers }: HttpResponse,
): Json | Refusal {
  if (!shape) return body;
  const { collectionPath, item, scalar } = shape;
  const fromHeaders = Object.entries(shape.headers ?? {}).map(
    ([key, name]) => [key, ownValue(headers, name.toLowerCase()) ?? null] as const,
  );
  const rest = { ...picked(body, scalar), ...Object.fromEntries(fromHeaders) };
  if (collectionPath === undefined) return { ...picked(body, item), ...rest };
  const list = valueAt(body, collectionPath);
  if (!Array.isArray(list)) {
    const message = `The answer has no list at "${collectionPath}", where responseShape expects one.`;
    return new Refusal('invalid', 'unexpected_response', message);
  }
  return { items: item ? list.map((one) => picked(one, item)) : list, count: list.length, ...rest };
}
