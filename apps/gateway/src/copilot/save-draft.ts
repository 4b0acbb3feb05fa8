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
  sameJson,
  type VersionContent,
} from '@playbus/contracts';
import { readDefinitionFile, splitFields } from '@playbus/flow';
import { Refused, unlessRefused } from '../edge/errors';
import type { Caller } from '../edge/route';
import { type CallerApi, segment } from '../mcp/own-api';
import { Proposed } from '../proposals/proposed';
import { validateDraft } from './review';

/** Saves a draft that has no errors, over nothing but the version that it was made from. */
export async function saveDraft(
  api: CallerApi,
  { actor, requestKey: idempotencyKey }: Caller,
  draft: DraftToSave,
  limits: Limits,
): Promise<Definition> {
  const { source } = draft;
  const fields = readDefinitionFile({ source }, limits).entries[0]?.fields ?? {};
  const earlier = idempotencyKey && (await savedAlready(api, draft, fields));
  if (earlier) return earlier;
  const current = await readCurrent(api, draft);
  const { problems, replaces } = await validateDraft(api, source, { playbookId: current?.id });
  const taken = problems.find(({ code }) => code === 'name_taken');
  if (taken) throw new Refused(new Refusal('conflict', taken.code, taken.message));
  if (hasErrors(problems)) throw new Refused(invalid('invalid_definition', problems));

  async function write<Answer>(
    method: 'POST' | 'PATCH',
    path: string,
    body: object,
  ): Promise<Answer> {
    const call = { body, idempotencyKey };
    const answer = unlessRefused(
      await api.ask<Answer & { proposalId?: string }>(method, path, call),
    );
    if (answer.proposalId) throw new Proposed(answer.proposalId);
    return answer;
  }

  // Applying keeps the text as it is, but goes by name and knows no expected version. So a new
  // name goes as fields, and so does an agent's draft, which may be approved days from now.
  if (!actor.agentId && replaces === (current?.id ?? null)) {
    const applied = await write<Applied>('POST', '/apply', { source });
    if (hasErrors(applied.problems))
      throw new Refused(invalid('invalid_definition', applied.problems));
    return api.get(`/playbooks/${applied.results[0]?.id}`);
  }
  if (!current) return write('POST', '/playbooks', fields);
  const removed = Object.keys(await documentOf(api, current)).map((key) => [key, null]);
  const change = { ...Object.fromEntries(removed), ...fields, version: current.version };
  return write('PATCH', `/playbooks/${current.id}`, change);
}

/** What a repeat of a request finds, which is otherwise taken for someone else's newer version. */
async function savedAlready(
  api: CallerApi,
  { playbookId, version = 0 }: DraftToSave,
  fields: JsonObject,
): Promise<Definition | undefined> {
  const reference = playbookId ?? fields.name;
  if (typeof reference !== 'string') return undefined;
  const found = await api.ask<Definition>('GET', `/playbooks/${segment('playbookId', reference)}`);
  if (found instanceof Refusal || found.version !== version + 1) return undefined;
  const { document } = splitFields('playbook', fields);
  return sameJson(await documentOf(api, found), document) ? found : undefined;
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

async function documentOf(api: CallerApi, { id, version }: Definition): Promise<JsonObject> {
  return (await api.get<VersionContent>(`/playbooks/${id}/versions/${version}`)).document;
}
