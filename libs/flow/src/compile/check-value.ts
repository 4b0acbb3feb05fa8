import { didYouMean, isJsonObject, type Json, type PathSegments } from '@playbus/contracts';
import { z } from 'zod';
import type { Findings } from './context';
import type { Written } from './draft';

type Issue = z.core.$ZodIssue;

/** Says whether the value fits, and reports where it does not. */
export function checkValue(
  { name, value, at }: Written,
  schema: z.ZodType,
  expects: string,
  findings: Findings,
): boolean {
  const keysOf = new Map<unknown, string[]>();
  const { error } = schema.safeParse(value, {
    reportInput: true,
    error: ({ inst, input }) => {
      if (inst instanceof z.ZodObject) keysOf.set(input, Object.keys(inst.shape));
      return undefined;
    },
  });
  for (const issue of error?.issues.flatMap(likeliest) ?? []) {
    const place = [...at, ...issue.path];
    if (issue.code === 'unrecognized_keys') {
      for (const key of issue.keys)
        unknownKey(key, [...place, key], keysOf.get(issue.input) ?? [], findings);
    } else if (issue.path.length > 0) {
      findings.error(
        'invalid_field',
        place,
        `"${name}" must be ${expects}, and this part does not fit.`,
        issue.message,
      );
    } else {
      findings.error('invalid_field', at, `"${name}" must be ${expects}.`, hintFor(value, issue));
    }
  }
  return !error;
}

/** Of a union's alternatives, the issues of the first that takes this type of value. */
function likeliest(issue: Issue): Issue[] {
  if (issue.code !== 'invalid_union') return [issue];
  const fitting = issue.errors.find((issues) =>
    issues.every(({ code, path }) => code !== 'invalid_type' || path.length > 0),
  );
  return (fitting ?? []).length === 0
    ? [issue]
    : (fitting ?? []).flatMap((inner) =>
        likeliest({ ...inner, path: [...issue.path, ...inner.path] }),
      );
}

function hintFor(value: Json, issue: Issue): string | undefined {
  if (issue.code === 'invalid_value' && typeof value === 'string') {
    return didYouMean(value, issue.values.map(String));
  }
  // YAML reads `{{ x }}` without quotes as an object whose one key is an object.
  const isBraces = isJsonObject(value) && Object.keys(value)[0]?.startsWith('{');
  return isBraces ? 'Put a value that starts with "{{" in quotes.' : undefined;
}

export function unknownKey(
  key: string,
  at: PathSegments,
  known: readonly string[],
  findings: Findings,
): void {
  if (findings.full && findings.failed) return;
  const hint = didYouMean(key, known) ?? `The fields here are ${known.join(', ')}.`;
  findings.error('unknown_field', at, `There is no field "${key}" here.`, hint);
}
