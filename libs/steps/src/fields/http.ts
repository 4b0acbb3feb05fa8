// The parts of an HTTP request. A value is escaped for the part that it lands in.
import {
  type HttpRequest,
  isJsonObject,
  type Json,
  stringifyJson,
  textOf,
} from '@playbus/contracts';
import {
  compileText,
  compileValue,
  type Destination,
  type Expression,
  hostReferences,
  looksLikeJson,
  parseTemplate,
  type Scope,
} from '@playbus/expressions';
import { z } from 'zod';
import { InputFault } from '../decision';
import { type Field, orFault, parsed, type Reader, type Render } from './field';
import { evaluateValue, renderText, scalar } from './values';

type Headers = Record<string, string>;

const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const WEB_ADDRESS = /^https?:\/\/[^\s/]/i;
const STARTS_WITH_SECRET = /^\s*(?:\{\{|\$\{)\s*secrets[.[]/;
const VAULT_REFERENCE = /vault:\/\/([\w-]+(?:\/[\w-]+)?)/g;
const FORM = /x-www-form-urlencoded/i;

export const METHODS = ['GET', 'HEAD', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;

export const url: Field<string> = {
  schema: z.string().regex(/^\s*(?:[hH][tT]{2}[pP][sS]?:\/\/[^\s/]|\{\{|\$\{)/),
  expects: 'a URL that starts with http:// or https://',
  description: 'Values in its path and query are percent-encoded.',
  required: true,
  takesSecrets: true,
  compile(written: Json, reader: Reader): Render<string> {
    const tree = reader.adopt(parsed(parseTemplate((written as string).trim()), reader));
    const choosers = hostReferences(tree).map(({ path }) => path);
    // A secret's own list of hosts stands in for a host that is spelt out.
    const secrets = choosers.filter(([root]) => root === 'secrets');
    const startsWithSecret = STARTS_WITH_SECRET.test(written as string);
    if (secrets.length > Number(startsWithSecret)) {
      const message =
        'A secret can be a whole URL, its start, or in its path or query, but not a part of its host.';
      reader.report('misplaced_secret', [], message);
    }
    if (!choosers.every(([root]) => root === 'secrets' || reader.isConstant(root)))
      reader.choosesHost();
    const render = orFault(compileText(tree, 'url'));
    return (scope) => {
      const address = render(scope);
      if (startsWithSecret || WEB_ADDRESS.test(address)) return address;
      throw new InputFault('bad_url', 'The URL must start with http:// or https://.');
    };
  },
};

/** Synap writes a secret as `vault://name`, or `vault://name/field`. */
function asPlaceholder(_reference: string, name: string): string {
  return `{{ secrets["${name.replace('/', '-')}"] }}`;
}

export const headers: Field<Headers> = {
  schema: z.record(z.string(), scalar),
  expects: 'header names with their text',
  description: 'A value with a line break fails the step.',
  required: true,
  takesSecrets: true,
  compile(written: Json, reader: Reader): Render<Headers> {
    const renders = Object.entries(written as Headers).map(([name, template]) => {
      if (!HEADER_NAME.test(name)) {
        reader.report('invalid_field', [name], `"${name}" cannot be the name of a header.`);
      }
      const text = String(template).replace(VAULT_REFERENCE, asPlaceholder);
      return [name.toLowerCase(), renderText(text, reader, 'header', [name])] as const;
    });
    return (scope) => Object.fromEntries(renders.map(([name, render]) => [name, render(scope)]));
  },
};

/** `json` is text that the author wrote as JSON; `data` is yet to be encoded. */
type Body = { json: string } | { text: string } | { data: Json };

export const body: Field<Body> = {
  schema: z.union([scalar, z.array(z.unknown()), z.record(z.string(), z.unknown())]),
  expects: 'text, a list, or keys with values',
  description:
    'An object or a list is sent as JSON, or as a form under that content type. ' +
    'In text, values are escaped for the content type.',
  required: true,
  takesSecrets: true,
  compile(written: Json, reader: Reader): Render<Body> {
    if (typeof written !== 'string') {
      const render = orFault(evaluateValue(written, reader));
      return (scope) => ({ data: render(scope) });
    }
    const tree = reader.adopt(parsed(parseTemplate(written), reader));
    if (tree.kind !== 'placeholder') return textBody(tree);
    const render = orFault(compileValue(tree));
    return (scope) => {
      const data = render(scope);
      return typeof data === 'string' ? { text: data } : { data };
    };
  },
};

/** The content type may itself be a template, so the escaping is chosen once it is rendered. */
function textBody(tree: Expression): Render<Body> {
  const unlabelled = looksLikeJson(tree) ? 'json' : 'text';
  const renders = new Map<Destination, (scope: Scope) => string>();
  return (scope, earlier) => {
    const type = (earlier.headers as Headers | undefined)?.['content-type'];
    const destination = type === undefined ? unlabelled : destinationFor(type);
    const render = renders.get(destination) ?? orFault(compileText(tree, destination));
    renders.set(destination, render);
    return destination === 'json' ? { json: render(scope) } : { text: render(scope) };
  };
}

function destinationFor(contentType: string): Destination {
  if (/json/i.test(contentType)) return 'json';
  if (FORM.test(contentType)) return 'form';
  return /html|xml/i.test(contentType) ? 'html' : 'text';
}

export function httpRequest(
  method: HttpRequest['method'],
  address: string,
  given: Headers = {},
  content?: Body,
): HttpRequest {
  if (!content) return { method, url: address, headers: given };
  const type = given['content-type'];
  const fallback = 'text' in content ? 'text/plain; charset=utf-8' : 'application/json';
  const all = type === undefined ? { ...given, 'content-type': fallback } : given;
  return { method, url: address, headers: all, body: encode(content, type) };
}

function encode(content: Body, contentType = ''): string {
  if (!('data' in content)) return 'json' in content ? content.json : content.text;
  const { data } = content;
  if (!isJsonObject(data) || !FORM.test(contentType)) return stringifyJson(data);
  const pairs = Object.entries(data).flatMap(([name, values]) =>
    (Array.isArray(values) ? values : [values]).map((one): [string, string] => [name, textOf(one)]),
  );
  return new URLSearchParams(pairs).toString();
}
