import {
  type DefinitionKind,
  didYouMean,
  type JsonObject,
  memberOf,
  type PathSegments,
  type Problem,
} from '@playbus/contracts';
import { z } from 'zod';
import { error, MAX_PROBLEMS } from '../problems';
import { DOCUMENT_SCHEMAS, type Fields } from '../schema/documents';
import { unsupported } from '../unsupported';

type Issue = z.core.$ZodIssue;

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'keys with values',
  record: 'keys with values',
};

export function isField(kind: DefinitionKind, key: string): boolean {
  return Object.hasOwn(DOCUMENT_SCHEMAS[kind].shape, key);
}

/** `fields` has those that are fit to read, so that the other checks can go on and report too. */
export function checkShape(
  kind: DefinitionKind,
  document: JsonObject,
): { fields: Fields; problems: Problem[] } {
  const known: KnownKeys = new Map();
  const { error: failure } = DOCUMENT_SCHEMAS[kind].safeParse(document, {
    reportInput: true,
    error: (issue) => {
      // Only here does zod say which schema it was that did not know a key.
      if (issue.inst instanceof z.ZodObject) known.set(issue.input, Object.keys(issue.inst.shape));
      return undefined;
    },
  });
  const issues = (failure?.issues ?? []).flatMap(likeliest).concat(uncheckedNames(document));
  const unfit = new Set(
    issues.map(({ code, path }) => (code === 'unrecognized_keys' ? undefined : path[0])),
  );
  // The document's own values, because zod's copy drops a user's `__proto__` key.
  const fit = Object.entries(document).filter(([key]) => isField(kind, key) && !unfit.has(key));
  return {
    fields: Object.fromEntries(fit),
    problems: issues
      .slice(0, MAX_PROBLEMS)
      .flatMap((issue) => describe(issue, document, known))
      .slice(0, MAX_PROBLEMS),
  };
}

/** For each object with an unknown key, the keys that it may have. */
type KnownKeys = Map<unknown, string[]>;

/** Zod passes over the key `__proto__` in a record, so what is under it could be anything. */
function uncheckedNames(document: JsonObject): Issue[] {
  return ['variables', 'templates']
    .map((field) => [field, '__proto__'])
    .filter((path) => valueAt(document, path) !== undefined)
    .map((path) => ({ code: 'invalid_key', origin: 'record', issues: [], path, message: '' }));
}

/** Of a union's alternatives, the issues of the first that takes this type of value. */
function likeliest(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union' || issue.errors.length === 0) return [issue];
  const fitting = issue.errors.find(
    (issues) => !issues.some(({ code, path }) => code === 'invalid_type' && path.length === 0),
  );
  const types = issue.errors
    .flat()
    .flatMap((one) => (one.code === 'invalid_type' ? one.expected : []));
  // A field with a long form and a short one names both.
  if (!fitting && types[0] === 'object') {
    const expected = [...new Set(types.map((type) => TYPE_NAMES[type] ?? type))]
      .reverse()
      .join(', or ');
    return [{ ...issue, code: 'invalid_type', expected } as Issue];
  }
  return (fitting ?? issue.errors[0] ?? []).flatMap((inner) =>
    likeliest({ ...inner, path: [...issue.path, ...inner.path] }),
  );
}

function describe(issue: Issue, document: JsonObject, known: KnownKeys): Problem[] {
  const { path } = issue;
  const value = valueAt(document, path);
  if (issue.code !== 'unrecognized_keys') {
    return [unsupported(path, value ?? null) ?? describeValue(issue, value)];
  }
  const keys = known.get(value) ?? [];
  return issue.keys.slice(0, MAX_PROBLEMS).map((key) => {
    const at = [...path, key];
    const hint = didYouMean(key, keys) ?? `The fields here are ${keys.join(', ')}.`;
    return unsupported(at) ?? error('unknown_field', at, `There is no field "${key}".`, hint);
  });
}

function describeValue(issue: Issue, value: unknown): Problem {
  const { path } = issue;
  const field = String(path.findLast((segment) => typeof segment === 'string'));
  const subject = typeof path.at(-1) === 'number' ? `Each item of ${field}` : field;
  const mustBe = (expected: string, hint?: string): Problem =>
    error('invalid_field', path, `${subject} must be ${expected}.`, hint);
  const oneOf = (choices: unknown[]): Problem =>
    mustBe(
      `${choices.length > 1 ? 'one of ' : ''}${choices.join(', ')}`,
      typeof value === 'string' ? didYouMean(value, choices.map(String)) : undefined,
    );
  if (value === undefined) return error('missing_field', path, `${field} is required.`);
  switch (issue.code) {
    case 'invalid_type': {
      const quotable = issue.expected === 'string' && typeof value !== 'object';
      return mustBe(
        TYPE_NAMES[issue.expected] ?? issue.expected,
        quotable ? 'Put it in quotes.' : undefined,
      );
    }
    case 'invalid_value':
      return oneOf(issue.values);
    case 'invalid_union':
      return oneOf((issue as { options?: unknown[] }).options ?? []);
    case 'too_small':
      return mustBe(issue.origin === 'number' ? `at least ${issue.minimum}` : 'filled in');
    case 'too_big': {
      const unit = { string: ' characters', array: ' items' }[issue.origin as string] ?? '';
      return mustBe(`at most ${issue.maximum}${unit}`);
    }
    case 'invalid_key':
      return error('invalid_name', path, `"${field}" cannot be a name.`, issue.issues[0]?.message);
    default:
      return error('invalid_field', path, `${field} is not valid.`, issue.message);
  }
}

function valueAt(root: unknown, path: PathSegments): unknown {
  return path.reduce<unknown>((value, key) => memberOf(value, String(key)), root);
}
