import {
  type Applied,
  type CheckResult,
  type DraftTarget,
  hasErrors,
  type Limits,
  type Problem,
  type ProposedTest,
  Refusal,
} from '@playbus/contracts';
import { bindParams, checkDefinition, readDefinitionFile, splitFields } from '@playbus/flow';
import type { CallerApi } from '../mcp/own-api';
import { checkInTurn } from '../trials/check-in-turn';
import { lostComments } from './text-edits';

/** What a draft starts from. Nothing: a new playbook. Only `source`: text that is not saved. */
export interface Base extends DraftTarget {
  source?: string;
  version?: number;
}

export interface Review {
  name: string;
  problems: Problem[];
}

export function fault(code: string, message: string): Problem {
  return { severity: 'error', code, message };
}

/** Validates a text as applying it would, and that it would replace nothing but its base. */
export async function validateDraft(api: CallerApi, source: string, base: Base): Promise<Review> {
  const id = base.playbookId ?? base.automationId;
  const wanted = base.automationId ? 'automation' : 'playbook';
  const isFile = base.source !== undefined && !id;
  // A file may leave its definition to be named after it.
  const body = { source, fileName: isFile ? 'untitled' : undefined, dryRun: true };
  const applied = await api.post<Applied>('/apply', body);
  const { results } = applied;
  const problems: Problem[] = applied.problems.map(({ file: _file, ...problem }) => problem);
  const [{ name = '', id: replaces = null, kind } = {}, second] = results;
  if (isFile || kind === undefined) return { name, problems };
  if (second || kind !== wanted)
    problems.unshift(fault('not_one_definition', `The text must hold one ${wanted}, and no more.`));
  else if (replaces && replaces !== id)
    problems.unshift(
      fault('name_taken', `Another ${wanted} is called "${name}". Rename this one.`),
    );
  return { name, problems };
}

/** Validation, then Check. There is no `check` if either finds an error. */
export async function reviewDraft(
  api: CallerApi,
  workspaceId: string,
  source: string,
  base: Base,
  limits: Limits,
): Promise<Review & { check?: CheckResult }> {
  const review = await validateDraft(api, source, base);
  if (hasErrors(review.problems)) return review;
  const check = await checkInTurn(workspaceId, [{ source }], limits, review.problems);
  if (hasErrors(check.problems)) return { ...review, problems: check.problems };
  const lost = lostComments(base.source ?? '', source).map((comment): Problem => ({
    severity: 'warning',
    code: 'comment_removed',
    message: `The edit removes the comment "${comment}".`,
  }));
  return { ...review, problems: [...review.problems, ...lost], check };
}

/** The test as proposed, or why its starting values would be refused. */
export function reviewTest(
  source: string,
  { params = {}, answers = [], expect = '' }: Partial<ProposedTest>,
  limits: Limits,
): ProposedTest | Refusal {
  const { entries } = readDefinitionFile({ source }, limits);
  const inputs = entries.flatMap(({ kind, fields }) => {
    if (kind !== 'playbook') return [];
    return checkDefinition(kind, splitFields(kind, fields).document, limits).runnable.inputs;
  });
  const bound = bindParams({ inputs }, params, { now: Date.now(), timezone: 'UTC' });
  return bound instanceof Refusal ? bound : { params, answers, expect };
}
