import {
  didYouMean,
  formatPath,
  isJsonObject,
  type Json,
  type JsonObject,
  type PathSegments,
  type Problem,
} from '@playbus/contracts';
import {
  children,
  type Expression,
  parseExpression,
  parseValueTemplate,
  references,
} from '@playbus/expressions';
import { isBuiltInVerb } from '@playbus/steps';
import { MISPLACED_SECRET, plainSecrets } from '../../compile/secrets';
import type { FlowReference } from '../../model';
import { error } from '../problems';
import type { CapabilityFields } from '../schema/capabilities';
import { type HttpVerb, secretIn, urlOf } from './verbs';

export interface Found {
  problems: Problem[];
  references: FlowReference[];
}

const NEEDED_BY_AUTH = {
  none: [],
  bearer: ['token'],
  oauth2: ['client_id', 'client_secret', 'token_url'],
} as const;
const OF_SERVERS = ['protocol', 'auth_type', 'auth_config', 'prefix', 'reads', 'writes'] as const;
/** With no user, password or placeholder before its path. */
const SPELT_OUT = /^https?:\/\/[^\s/?#@{}$\\]+(?:[/?]|$)/i;

/** Credentials that are written out. A document with one must reach neither the log nor the bus. */
export function plainCredentials({ auth_config: config }: JsonObject): Problem[] {
  return ['token', 'client_secret'].flatMap((key) => {
    const value = isJsonObject(config) ? (config[key] ?? null) : null;
    if (value === null || (typeof value === 'string' && secretIn(value))) return [];
    const message = `${key} must name a secret, since a definition is kept in the clear.`;
    const hint = 'Run "playbus secret set <name> --host <host>", and write "{{ secrets.<name> }}".';
    return [error('plain_credential', ['auth_config', key], message, hint)];
  });
}

/** Of a document that has not been checked. */
export function verbNamesIn({ verbs, skills }: JsonObject): string[] {
  const declared = [verbs ?? skills].flat().filter(isJsonObject);
  return declared.flatMap(({ name }) => (typeof name === 'string' ? name : []));
}

export function checkCapability(fields: CapabilityFields): Found {
  const found: Found = { problems: plainCredentials(fields as JsonObject), references: [] };
  if (fields.url !== undefined) {
    checkServer(fields, found);
    return found;
  }
  for (const key of OF_SERVERS.filter((name) => fields[name] !== undefined)) {
    const hint = 'Verbs that you declare send a secret in their headers.';
    found.problems.push(
      error('invalid_field', [key], `${key} goes with an MCP server's url.`, hint),
    );
  }
  const key = fields.verbs ? 'verbs' : 'skills';
  const seen = new Set<string>();
  for (const [index, verb] of (fields[key] ?? []).entries()) {
    const { name } = verb;
    if (isBuiltInVerb(name) || seen.has(name))
      found.problems.push(
        error('duplicate_name', [key, index, 'name'], `There is a verb "${name}" already.`),
      );
    seen.add(name);
    checkVerb(fields, verb, [key, index], found);
  }
  return found;
}

function checkAddress(url: string, at: PathSegments, { problems }: Found): void {
  if (SPELT_OUT.test(url) && URL.canParse(url)) return;
  const message = 'The URL must start with http:// or https:// and spell out its host.';
  problems.push(error('invalid_field', at, message, 'It can hold no user or password.'));
}

function checkServer(fields: CapabilityFields, found: Found): void {
  const { url = '', auth_type: type = 'none', auth_config: config = {} } = fields;
  checkAddress(url, ['url'], found);
  for (const key of (['baseUrl', 'headers'] as const).filter((name) => fields[name]))
    found.problems.push(error('invalid_field', [key], `${key} is for verbs that you declare.`));
  if (url.includes('{{'))
    found.problems.push(error('invalid_field', ['url'], 'url takes no placeholder.'));
  if (type === 'none' && Object.keys(config).length > 0)
    found.problems.push(
      error('missing_field', ['auth_type'], 'auth_config needs auth_type: bearer or oauth2.'),
    );
  for (const key of NEEDED_BY_AUTH[type]) {
    const at = ['auth_config', key];
    const value = config[key];
    const secret = secretIn(value);
    if (value === undefined)
      found.problems.push(error('missing_field', at, `${type} needs ${key}.`));
    else if (key === 'token_url') checkAddress(value, at, found);
    else if (secret && key === 'client_id')
      found.problems.push(error('misplaced_secret', at, 'Write client_id out.'));
    else if (secret) found.references.push({ kind: 'secret', name: secret, path: formatPath(at) });
  }
}

function checkVerb(fields: CapabilityFields, verb: HttpVerb, at: PathSegments, found: Found): void {
  const { method = 'GET', parameters = {} } = verb;
  const url = urlOf(fields, verb);
  if (url.startsWith('/')) {
    const message = 'A path needs a baseUrl. Or write the whole URL here.';
    found.problems.push(error('missing_field', [...at, 'pathTemplate'], message));
  } else
    checkAddress(url, url === verb.pathTemplate ? [...at, 'pathTemplate'] : ['baseUrl'], found);
  if ((verb.body ?? null) !== null && (method === 'GET' || method === 'HEAD'))
    found.problems.push(
      error('invalid_field', [...at, 'body'], 'A GET or HEAD request has no body.'),
    );
  const names = Object.keys(parameters);
  for (const name of names) {
    const tree = /^[A-Za-z]\w*$/.test(name) && name !== 'secrets' && parseExpression(name);
    if (tree && 'kind' in tree && tree.kind === 'path') continue;
    const hint = 'Use letters, digits and "_", and no word of the expression language.';
    found.problems.push(
      error('invalid_name', [...at, 'parameters', name], `"${name}" cannot be a parameter.`, hint),
    );
  }
  checkTemplate(fields.headers ?? null, ['headers'], names, found);
  checkTemplate(url, [...at, 'pathTemplate'], names, found);
  for (const part of ['query', 'headers', 'body'] as const)
    checkTemplate((verb[part] ?? null) as Json, [...at, part], names, found);
}

function readsClock(tree: Expression): boolean {
  return tree.kind === 'now' || tree.kind === 'today' || children(tree).some(readsClock);
}

function checkTemplate(template: Json, at: PathSegments, names: string[], found: Found): void {
  const { tree, problems } = parseValueTemplate(template);
  found.problems.push(...problems.map((problem) => problem.toProblem(at)));
  if (readsClock(tree)) {
    const message = 'A verb cannot read the clock, since each attempt must send the same request.';
    found.problems.push(error('invalid_field', at, message, 'Pass the time as a parameter.'));
  }
  const sent = new Set(plainSecrets(tree));
  for (const { path, at: within } of references(tree)) {
    const [root, name] = path;
    const place = [...at, ...within];
    if (sent.has(path)) {
      const reference = { kind: 'secret', name: String(name), path: formatPath(place) } as const;
      if (!found.references.some((one) => one.name === name)) found.references.push(reference);
    } else if (root === 'secrets') {
      const [code, message, hint] = MISPLACED_SECRET;
      found.problems.push(error(code, place, message, hint));
    } else if (!names.includes(root)) {
      const hint = didYouMean(root, names) ?? 'Declare it under parameters.';
      found.problems.push(
        error('unknown_parameter', place, `There is no parameter "${root}".`, hint),
      );
    }
  }
}
