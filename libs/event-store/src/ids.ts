import { hash } from 'node:crypto';

/** The same UUID (version 8) for the same parts, which is what makes repeated work harmless. */
export function derivedId(...parts: (string | number)[]): string {
  const hex = hash('sha256', parts.join('\0'), 'hex');
  return `${hex.slice(0, 8)}-${hex.slice(8, 12)}-8${hex.slice(13, 16)}-a${hex.slice(17, 20)}-${hex.slice(20, 32)}`;
}

export const DEFAULT_WORKSPACE_ID = derivedId('workspace', 'default');

/** PostgreSQL fails a query that compares a `uuid` column with other text, so check first. */
export function isUuid(text: string): boolean {
  return /^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i.test(text);
}
