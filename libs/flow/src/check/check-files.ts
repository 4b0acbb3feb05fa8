import {
  type CheckedPath,
  type CheckResult,
  type FileProblem,
  hasErrors,
  type Limits,
  type Problem,
  type RunnableKind,
  type SourceFile,
} from '@playbus/contracts';
import { type Checked, checkDefinition, splitFields } from '../definitions/check-definition';
import { type FileEntry, readDefinitionFile } from '../definitions/files/read-file';
import { validateFiles } from '../definitions/files/validate-files';
import { MAX_PROBLEMS } from '../definitions/problems';
import { explore, keyOf, type Paced } from './explore';
import { problemOf } from './findings';
import { Stage } from './stage';

/**
 * Walks the paths of every automation and playbook in the files, with no server. `validated` are
 * the problems that validation has found, for a caller that knows the workspace.
 */
export function checkFiles(
  files: SourceFile[],
  limits: Limits,
  validated: FileProblem[] = validateFiles(files, limits),
): CheckResult {
  const check = pacedCheck(files, limits, validated);
  for (;;) {
    const turn = check.next();
    if (turn.done) return turn.value;
  }
}

/** `checkFiles` for a server, which has others to answer meanwhile. */
export function* pacedCheck(
  files: SourceFile[],
  limits: Limits,
  validated: FileProblem[],
): Paced<CheckResult> {
  const results: CheckResult[] = [];
  for (const file of files) {
    for (const entry of readDefinitionFile(file, limits).entries) {
      yield;
      const result = yield* checkEntry(entry, limits);
      if (result) results.push(result);
    }
  }
  return {
    paths: results.flatMap(({ paths }) => paths),
    problems: [...validated, ...results.flatMap(({ problems }) => problems)],
    exhaustive: results.every(({ exhaustive }) => exhaustive),
  };
}

function* checkEntry(
  { kind, fields, locate }: FileEntry,
  limits: Limits,
): Paced<CheckResult | undefined> {
  if (kind !== 'playbook' && kind !== 'automation') return undefined;
  const { document } = splitFields(kind, { name: 'untitled', ...fields });
  const checked = checkDefinition(kind, document, limits);
  if (hasErrors(checked.problems)) return undefined;
  const key = ['flowDefinition', 'flow', 'steps'].find((name) => document[name]);
  const result = yield* checkPaths(kind, checked, key);
  return { ...result, problems: result.problems.map(locate) };
}

function* checkPaths(
  kind: RunnableKind,
  checked: Checked,
  key = 'target_playbook',
): Paced<CheckResult> {
  const { name: definition, flow, goalTemplate = null } = checked.runnable;
  if (!flow) {
    const ending = { status: 'waiting', message: goalTemplate, error: null } as const;
    const path = { definition, choices: [], steps: [], sees: [], ...ending, problems: [] };
    return { paths: [path], problems: [], exhaustive: true };
  }
  const { walks, exhaustive } = yield* explore(new Stage(flow, kind, checked));
  const problems = new Map<string, Problem>();
  const paths = walks.map(({ choices, steps, sees, ending, findings, unlikely }): CheckedPath => {
    for (const finding of findings) {
      if (problems.has(keyOf(finding)) || problems.size >= MAX_PROBLEMS) continue;
      problems.set(keyOf(finding), problemOf(finding, [key], choices.slice(0, finding.after)));
    }
    const codes = [...new Set(findings.map(({ code }) => code))];
    const path = { definition, choices, steps, sees, ...ending, problems: codes };
    return unlikely ? { ...path, unlikely } : path;
  });
  return { paths, problems: [...problems.values()], exhaustive };
}
