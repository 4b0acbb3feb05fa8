import {
  didYouMean,
  type FileProblem,
  formatPath,
  invalid,
  isJsonObject,
  type Json,
  type Limits,
  type Problem,
  Refusal,
  type SourceFile,
  type TestData,
} from '@playbus/contracts';
import { instantOf } from '@playbus/expressions';
import { parseText } from '@playbus/flow';
import { z } from 'zod';

/** As it stands, so that a key such as `__proto__` stays data. */
export const object = z.custom(
  (given) => isJsonObject(given as Json),
  'It must be keys with values',
);
const instant = z
  .string()
  .refine((text) => instantOf(text) !== undefined, 'It must be a date in ISO 8601')
  .transform((text) => new Date(instantOf(text) as number).toISOString());
const id = z.union([z.string(), z.number().transform(String)]);
const event = z.strictObject({
  type: z.string(),
  subjectId: id.optional(),
  data: object.optional(),
});
const mock = z
  .strictObject({ output: object, error: z.string(), rejected: z.boolean(), event })
  .partial();

export const testData = z
  .strictObject({
    event,
    change: z.strictObject({
      on: z.enum(['create', 'update', 'delete']),
      id,
      set: object.optional(),
    }),
    webhook: z.strictObject({
      source: z.string(),
      event: z.string().optional(),
      body: z.unknown().optional(),
    }),
    tick: z.boolean(),
    payload: object,
    params: object,
    subjectId: id,
    selectedIds: z.array(id),
    entities: z.array(
      z.strictObject({
        id: id.optional(),
        profileSlug: z.string(),
        title: z.string().optional(),
        description: z.string().optional(),
        properties: object.optional(),
        createdAt: instant.optional(),
        updatedAt: instant.optional(),
        changedAt: z.record(z.string(), instant).optional(),
      }),
    ),
    constants: object,
    state: object,
    answers: object,
    mocks: z.record(
      z.string(),
      z.preprocess((given) => [given].flat(), z.array(mock).min(1)),
    ),
    now: instant,
  })
  .partial();

export function problemsOf({ issues }: z.ZodError, known: string[]): Problem[] {
  return issues.slice(0, 100).flatMap((issue): Problem[] => {
    if (issue.code !== 'unrecognized_keys') {
      const path = formatPath(issue.path);
      return [{ severity: 'error', code: 'invalid_field', message: `${issue.message}.`, path }];
    }
    return issue.keys.slice(0, 100).map((key) => ({
      severity: 'error',
      code: 'unknown_field',
      message: `There is no field "${key}".`,
      hint: issue.path.length === 0 ? didYouMean(key, known) : undefined,
      path: formatPath([...issue.path, key]),
    }));
  });
}

export function readTestData(given: unknown): TestData | Refusal {
  const { data, error } = testData.safeParse(given);
  if (!error) return data as TestData;
  return invalid('invalid_test_data', problemsOf(error, Object.keys(testData.shape)));
}

/** The one document of a YAML or JSON file, not yet checked. */
export function readTestFile({ name, source }: SourceFile, limits: Limits): Json | Refusal {
  const { documents, problems } = parseText(source, limits, /\.json$/i.test(name ?? ''));
  if (problems.length > 0) return invalid('invalid_test_data', problems as FileProblem[]);
  if (documents.length <= 1) return documents[0]?.value ?? {};
  return new Refusal('invalid', 'invalid_test_data', `${name} must hold one set of test data.`);
}
