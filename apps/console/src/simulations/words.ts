import type { Simulated } from '@playbus/contracts';

const SHORT_DAY = new Intl.DateTimeFormat(undefined, {
  month: 'short',
  day: 'numeric',
  timeZone: 'UTC',
});

const GUARDRAILS = new Map([
  ['rate_limit_per_recipient', 'Limit per recipient'],
  ['rate_limit_per_user', 'Limit per user'],
  ['exclude_recipients_in', 'Excluded recipients'],
  ['allowed_recipients', 'Allowed recipients'],
]);

/** `day` is `2027-01-31`, already in the simulation's zone. */
export function dayWords(day: string): string {
  return SHORT_DAY.format(new Date(day));
}

/** In the simulation's zone, so that it agrees with the charts' days. */
export function momentWords(at: string, timeZone: string): string {
  const parts = { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' } as const;
  return new Date(at).toLocaleString(undefined, { ...parts, timeZone });
}

export function versionWords({ version }: Simulated): string {
  return version === null ? 'Unsaved text' : `Version ${version}`;
}

export function guardrailWords(setting: string): string {
  const words = setting.replaceAll('_', ' ');
  return GUARDRAILS.get(setting) ?? words.charAt(0).toUpperCase() + words.slice(1);
}

export function averageWords(perDay: number): string {
  return `${perDay.toLocaleString(undefined, { maximumFractionDigits: perDay < 1 ? 2 : 1 })} a day`;
}
