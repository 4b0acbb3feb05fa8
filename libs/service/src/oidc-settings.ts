export interface OidcSettings {
  issuer: string;
  clientId: string;
  /** Absent for a public client. */
  clientSecret?: string;
}

type Read = (name: string, valid: (value: string) => boolean, rule: string) => string | undefined;

function isSafeIssuer(value: string): boolean {
  return (
    URL.canParse(value) &&
    /^(https:\/\/|http:\/\/(127\.0\.0\.1|localhost)(:\d+)?(\/|$))/.test(value)
  );
}

export function readOidcSettings(optional: Read): OidcSettings | undefined {
  const issuer = optional('PLAYBUS_OIDC_ISSUER', isSafeIssuer, 'an https:// URL');
  const clientId = optional('PLAYBUS_OIDC_CLIENT_ID', Boolean, 'text');
  const clientSecret = optional('PLAYBUS_OIDC_CLIENT_SECRET', Boolean, 'text');
  if (issuer && clientId) return { issuer, clientId, clientSecret };
  if (!issuer && !clientId && !clientSecret) return undefined;
  throw new Error('Set both PLAYBUS_OIDC_ISSUER and PLAYBUS_OIDC_CLIENT_ID, or neither.');
}
