import {
  type Intent,
  type PlaybookLaunch,
  runPlaybook,
  type RunRequest,
  type Worker,
} from '@playbus/contracts';
import type { Launch } from './run-starter';

/** What governance is asked about the launch of a worker in mode `propose`. */
export function workerIntent(
  { workspaceId, id, header, trigger }: Launch,
  { target, params, selectedIds, record }: RunRequest,
  { key }: Worker,
): Intent & { args: PlaybookLaunch } {
  const { actor, subjectId, guardrails } = header;
  const args: PlaybookLaunch = {
    playbook: target.id,
    name: target.name,
    params,
    subjectId,
    selectedIds,
  };
  const about = subjectId === undefined ? undefined : record;
  return {
    workspaceId,
    actor,
    key: id,
    verb: runPlaybook.name,
    owner: runPlaybook.owner,
    risk: runPlaybook.risk,
    args,
    step: { definitionId: target.id, definitionName: target.name, nodeId: key },
    guardrails,
    proposal: { always: true, waits: false, record: subjectId ?? key },
    reasoning: {
      summary: `The worker ${key} wants to run "${target.name}"${about ? ` on "${about.title}"` : ''}.`,
      trigger,
      records: about && [{ id: about.id, profileSlug: about.profileSlug, title: about.title }],
    },
  };
}
