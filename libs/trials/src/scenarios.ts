import {
  type DryRun,
  type FileProblem,
  type JsonObject,
  type Limits,
  type Problem,
  Refusal,
  RUN_STATUSES,
  type SourceFile,
  type TestData,
} from '@playbus/contracts';
import { decomposedAccents, nameKey, parseText } from '@playbus/flow';
import { z } from 'zod';
import { chooseDefinition, type Defined, readDefinitions } from './definitions';
import { performDryRun } from './dry-run';
import { type Mismatch, mismatches } from './expectations';
import { offline } from './surroundings';
import { object, problemsOf, testData } from './test-data';

/** A Monday. A scenario gives the same result on any day. */
const DEFAULT_NOW = Date.parse('2030-01-07T09:00:00Z');

const scenario = testData.extend({
  name: z.string().optional(),
  definition: z.string().optional(),
  expect: z
    .strictObject({
      fired: z.boolean(),
      status: z.enum(RUN_STATUSES),
      message: z.string().nullable(),
      error: z.string().nullable(),
      says: z.array(z.string()),
      actions: z.array(object),
      variables: object,
      steps: object,
    })
    .partial()
    .refine((given) => Object.keys(given).length > 0, 'It must expect something'),
});

export interface ScenarioResult {
  file?: string;
  name: string;
  passed: boolean;
  mismatches: (Mismatch & Pick<Problem, 'line' | 'column'>)[];
  /** Why it could not be run. */
  problems: FileProblem[];
  /** How the run ended. */
  outcome?: Pick<DryRun, 'status' | 'message' | 'error'>;
}

type Document = ReturnType<typeof parseText>['documents'][number];

/** `problems` are those of definition files that cannot be read. */
export async function runScenarios(
  scenarioFiles: SourceFile[],
  definitionFiles: SourceFile[],
  limits: Limits,
): Promise<{ results: ScenarioResult[]; problems: FileProblem[] }> {
  const defined = readDefinitions(definitionFiles, limits);
  const results: ScenarioResult[] = [];
  for (const { name: file = '', source } of scenarioFiles) {
    const { documents, problems } = parseText(source, limits, /\.json$/i.test(file));
    if (documents.length === 0 && problems.length === 0)
      problems.push({
        severity: 'error',
        code: 'empty_file',
        message: 'The file holds no scenario.',
      });
    if (problems.length > 0) {
      const placed = problems.map((problem) => ({ ...problem, file }));
      results.push({ file, name: file, passed: false, mismatches: [], problems: placed });
    }
    for (const [index, document] of documents.entries()) {
      const named = (document.value as JsonObject | null)?.name;
      const name = typeof named === 'string' ? named : `scenario ${index + 1}`;
      const found = await runScenario(document, file, defined, limits);
      const passed = found.problems.length + found.mismatches.length === 0;
      if (!passed) found.problems.push(...decomposedAccents({ name: file, source }));
      results.push({ file, name, passed, ...found });
    }
  }
  return { results, problems: defined.problems };
}

function stemOf(file = ''): string {
  return nameKey(file.replace(/(\.test)?\.(ya?ml|json)$/i, ''));
}

async function runScenario(
  { value, locate }: Document,
  file: string,
  defined: Defined,
  limits: Limits,
): Promise<Pick<ScenarioResult, 'mismatches' | 'problems' | 'outcome'>> {
  const stopped = (problems: FileProblem[]): Pick<ScenarioResult, 'mismatches' | 'problems'> => ({
    mismatches: [],
    problems: problems.map((problem) => (problem.file ? problem : { ...locate(problem), file })),
  });
  const { data, error: fault } = scenario.safeParse(value);
  if (fault) return stopped(problemsOf(fault, Object.keys(scenario.shape)));
  const { definition: name, expect, ...given } = data;
  const namesakes = defined.definitions.filter((one) => stemOf(one.file) === stemOf(file));
  const candidates = name === undefined && namesakes.length > 0 ? namesakes : defined.definitions;
  const definition = chooseDefinition(candidates, name);
  const run =
    definition instanceof Refusal
      ? definition
      : await performDryRun(definition, given as TestData, offline(limits, DEFAULT_NOW), defined);
  if (run instanceof Refusal) {
    const {
      code,
      message,
      problems = [{ severity: 'error', code, message, path: 'definition' }],
    } = run;
    return stopped(problems);
  }
  const placed = mismatches(expect as JsonObject, run).map((mismatch) => {
    const { line, column } = locate({
      severity: 'error',
      code: '',
      message: '',
      path: `expect.${mismatch.path}`,
    });
    return { ...mismatch, line, column };
  });
  const { status, message, error } = run;
  return { mismatches: placed, problems: [], outcome: { status, message, error } };
}
