import {
  type Definition,
  type DraftToSave,
  hasErrors,
  invalid,
  invalidField,
} from '@playbus/contracts';
import { Refused, unlessRefused } from '../edge/errors';
import type { CallerApi } from '../mcp/own-api';
import { Proposed } from '../proposals/proposed';
import { validateDraft } from './review';
import { locateTarget } from './target';

/** Saves a draft that has no errors, over nothing but the version that it was made from. */
export async function saveDraft(
  api: CallerApi,
  { source, version, ...of }: DraftToSave,
  idempotencyKey?: string,
): Promise<Definition> {
  const target = locateTarget(of);
  if (target && version === undefined)
    throw new Refused(invalidField('version', 'missing_field', 'An edit needs its version.'));
  // The save itself would keep a text with errors as a draft. Whose name it is, only it can tell.
  const review = await validateDraft(api, source, of);
  const problems = review.problems.filter(({ code }) => code !== 'name_taken');
  if (hasErrors(problems)) throw new Refused(invalid('invalid_definition', problems));
  const call = { body: { source, version }, idempotencyKey };
  const saved = unlessRefused(
    await api.ask<Definition>(target ? 'PATCH' : 'POST', target?.path ?? '/playbooks', call),
  );
  if (typeof saved.proposalId === 'string') throw new Proposed(saved.proposalId);
  return saved;
}
