// Notices are the notifications that Playbus sends by itself.
import {
  DAY_MS,
  type NewEvent,
  type NewNotification,
  type ProposalNotice,
  type RunFailureNotice,
  type WaitingQuestion,
} from '@playbus/contracts';

const QUIET_MS = DAY_MS;
const MAX_TITLE = 150;
const MAX_BODY = 2000;

function shorten(text: string, length: number): string {
  return text.length > length ? `${text.slice(0, length - 1)}…` : text;
}

/** On one line, since it becomes an email's subject. */
function title(text: string): string {
  return shorten(text.replace(/\s+/g, ' ').trim(), MAX_TITLE);
}

export function proposalNotice({ proposalId, summary }: ProposalNotice['notice']): NewNotification {
  return {
    title: title(`Approval needed: ${summary}`),
    body: `${shorten(summary, MAX_BODY)}\n\nTo approve: playbus inbox approve ${proposalId}`,
    link: `/inbox/${proposalId}`,
  };
}

export function questionNotice({ runId, name, text, options }: WaitingQuestion): NewNotification {
  const choices = options ? `\nOptions: ${options.join(', ')}` : '';
  return {
    title: title(`"${name}" asks: ${text}`),
    body: `${shorten(text + choices, MAX_BODY)}\n\nTo answer: playbus run answer ${runId}`,
    link: `/runs/${runId}`,
  };
}

type Failure = RunFailureNotice['failure'];

export function failureNotice({ runId, name, version, error }: Failure): NewNotification {
  return {
    title: title(`Runs of "${name}" are failing`),
    body:
      `A run of version ${version} failed: ${shorten(error, MAX_BODY)}\n\n` +
      `To look into it: playbus run show ${runId}\n` +
      'Further failures of this version are not reported for 24 hours.',
    link: `/runs/${runId}`,
  };
}

/** What an owner was last told of a definition's failures. */
export interface Told {
  version: number;
  failedAt: string;
}

export function failureStream({ definitionId, ownerId }: Failure): string {
  return `failure-notice:${definitionId}:${ownerId}`;
}

/**
 * The event that records a telling, if this failure is news. It goes by when runs failed and not by
 * the clock, so a failure that is delivered again, or late, is never news.
 */
export function decideTelling(
  last: { version: number; detail: Told } | undefined,
  failure: Failure,
  failedAt: string,
): NewEvent<Told> | undefined {
  const told = last?.detail;
  const isNews =
    !told ||
    failure.version > told.version ||
    Date.parse(failedAt) - Date.parse(told.failedAt) >= QUIET_MS;
  if (!isNews) return undefined;
  return {
    stream: failureStream(failure),
    version: (last?.version ?? 0) + 1,
    type: 'playbus.failure.told',
    detail: {
      version: Math.max(failure.version, told?.version ?? 0),
      failedAt: told && told.failedAt > failedAt ? told.failedAt : failedAt,
    },
  };
}
