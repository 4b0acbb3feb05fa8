import {
  formatPath,
  type Guardrails,
  isJsonObject,
  type JsonObject,
  type PathSegments,
  type Problem,
  type Rate,
} from '@playbus/contracts';
import { A_DURATION, millisecondsOf } from '@playbus/steps';
import type { FlowReference } from '../../model';
import { error, warning } from '../problems';
import type { Fields } from '../schema/documents';

interface CompiledGuardrails {
  /** Absent if none is set that governance applies. */
  guardrails?: Guardrails;
  problems: Problem[];
  references: FlowReference[];
}

const MAX_RATE = 1_000_000;
const RATE = /^(\d+) *\/ *(\S.*)$/;

/** An address, a domain, a phone prefix, and a Slack channel or user. */
const RECIPIENT_FORMS = [
  /^[^\s@,;<>*]+@[^\s@,;<>*/]+$/,
  /^(?:\*?@)?(?=.*\p{L})[\p{L}\p{N}\p{M}-]+(?:\.[\p{L}\p{N}\p{M}-]+)+$/u,
  /^\+\d[\d ().-]*$/,
  /^[#@][^\s@,#]+$/,
];

/** Read from the document itself, so that a fault elsewhere in it cannot widen its scope. */
export function isPersonal({ scope, guardrails }: JsonObject): boolean {
  return scope === 'personal' || (isJsonObject(guardrails) && guardrails.scope === 'personal');
}

export function compileGuardrails({ scope, guardrails: written = {} }: Fields): CompiledGuardrails {
  const problems: Problem[] = [];
  const { allowed_recipients: allowed, exclude_recipients_in: excluded = [] } = written;
  const scopes = [scope, written.scope].filter(Boolean);
  const personal = scopes.includes('personal');
  if (personal && scopes.some((one) => one !== 'personal')) {
    const message = `scope is ${scope}, but guardrails.scope is ${written.scope}.`;
    problems.push(error('conflicting_fields', ['guardrails', 'scope'], message, 'Keep one.'));
  }
  const all: Guardrails = {
    riskTier: written.risk_tier,
    ratePerUser: readRate(
      ['guardrails', 'rate_limit_per_user'],
      written.rate_limit_per_user,
      problems,
    ),
    ratePerRecipient: readRate(
      ['guardrails', 'rate_limit_per_recipient'],
      written.rate_limit_per_recipient,
      problems,
    ),
    allowedRecipients: allowed && readRecipients(allowed, problems),
    excludeRecipientsIn: excluded.length > 0 ? excluded.map((kind) => kind.trim()) : undefined,
    undoWindowMs: readWindow(written.undo_window, problems),
    scope: personal ? 'personal' : undefined,
  };
  const set = Object.entries(all).filter(([, value]) => value !== undefined);
  return {
    guardrails: set.length > 0 ? Object.fromEntries(set) : undefined,
    problems,
    references: (all.excludeRecipientsIn ?? []).map((name, index) => ({
      kind: 'entityKind',
      name,
      path: formatPath(['guardrails', 'exclude_recipients_in', index]),
    })),
  };
}

export function readRate(
  at: PathSegments,
  written: string | undefined,
  problems: Problem[],
): Rate | undefined {
  if (written === undefined) return undefined;
  const [, count, window = ''] = RATE.exec(written.trim()) ?? [];
  const windowMs = millisecondsOf(/^\d/.test(window) ? window : `1${window}`);
  if (Number(count) <= MAX_RATE && windowMs >= 1000) return { count: Number(count), windowMs };
  const hint = /month|year/i.test(window)
    ? 'Months and years differ in length. Write the window in days, as in 2/30_days.'
    : `Write a count of up to ${MAX_RATE}, "/" and a window of a second or more, as in 10/day or 1/2_weeks.`;
  problems.push(error('invalid_rate', at, `"${written}" is not a rate.`, hint));
  return undefined;
}

function readWindow(written: string | undefined, problems: Problem[]): number | undefined {
  if (written === undefined) return undefined;
  const milliseconds = millisecondsOf(written);
  if (milliseconds > 0) return milliseconds;
  const message = `undo_window must be ${A_DURATION}.`;
  problems.push(error('invalid_field', ['guardrails', 'undo_window'], message));
  return undefined;
}

function readRecipients(written: string[], problems: Problem[]): string[] {
  const at = ['guardrails', 'allowed_recipients'];
  const entries = written.map((entry) => entry.trim());
  if (entries.length === 0) {
    const message =
      'allowed_recipients is empty, so every email, SMS and Slack message is blocked.';
    problems.push(warning('no_recipients', at, message));
  }
  entries.forEach((entry, index) => {
    if (RECIPIENT_FORMS.some((form) => form.test(entry))) return;
    const message = `"${entry}" is not a domain, an address, a phone prefix or a channel.`;
    const hint =
      'Write one to an item, as in example.com, pat@example.org, "+358" or "#sales". List each subdomain.';
    problems.push(error('invalid_recipient', [...at, index], message, hint));
  });
  return entries;
}
