import {
  type Applied,
  type Definition,
  type DraftToSave,
  hasErrors,
  invalid,
  invalidField,
  type JsonObject,
  type Limits,
  Refusal,
  type VersionContent,
} from '@playbus/contracts';
import { readDefinitionFile } from '@playbus/flow';
import { Refused, unlessRefused } from '../edge/errors';
import type { Caller } from '../edge/route';
import { type CallerApi, segment } from '../mcp/own-api';
import { Proposed } from '../proposals/proposed';
import { validateDraft } from './review';

type Written = (Definition | Applied) & { proposalId?: string };

/** Saves a draft that has no errors, over nothing but the version that it was made from. */
export async function saveDraft(
  api: CallerApi,
  { actor }: Caller,
  draft: DraftToSave,
  limits: Limits,
): Promise<Definition> {
  const { source, version } = draft;
  const current = await readCurrent(api, draft);
  const { problems, replaces } = await validateDraft(api, source, { playbookId: current?.id });
  const taken = problems.find(({ code }) => code === 'name_taken');
  if (taken) throw new Refused(new Refusal('conflict', taken.code, taken.message));
  if (hasErrors(problems)) throw new Refused(invalid('invalid_definition', problems));

  // Applying keeps the text as it is, but goes by name and knows no expected version. So a new
  // name goes as fields, and so does an agent's draft, which may be approved days from now.
  if (!actor.agentId && replaces === (current?.id ?? null)) {
    const applied = (await write(api, 'POST', '/apply', { source })) as Applied;
    if (hasErrors(applied.problems))
      throw new Refused(invalid('invalid_definition', applied.problems));
    return api.get(`/playbooks/${applied.results[0]?.id}`);
  }
  const fields = readDefinitionFile({ source }, limits).entries[0]?.fields;
  if (!current) return write(api, 'POST', '/playbooks', { ...fields }) as Promise<Definition>;
  const path = `/playbooks/${current.id}`;
  const { document } = await api.get<VersionContent>(`${path}/versions/${current.version}`);
  const removed = Object.fromEntries(Object.keys(document).map((key) => [key, null]));
  const change = { ...removed, ...fields, version: version ?? null };
  return write(api, 'PATCH', path, change) as Promise<Definition>;
}

async function readCurrent(
  api: CallerApi,
  { playbookId, version }: DraftToSave,
): Promise<Definition | undefined> {
  if (playbookId === undefined) return undefined;
  if (version === undefined)
    throw new Refused(invalidField('version', 'missing_field', 'playbookId needs its version.'));
  const current = await api.get<Definition>(`/playbooks/${segment('playbookId', playbookId)}`);
  if (current.version === version) return current;
  const message = `The playbook "${current.name}" is at version ${current.version}, and the draft was made from version ${version}. Ask for the edit again.`;
  throw new Refused(new Refusal('conflict', 'stale_version', message));
}

async function write(
  api: CallerApi,
  method: 'POST' | 'PATCH',
  path: string,
  body: JsonObject,
): Promise<Written> {
  const answer = unlessRefused(await api.ask<Written>(method, path, { body }));
  if (answer.proposalId) throw new Proposed(answer.proposalId);
  return answer;
}
