import { generateKeyPairSync, hash, randomUUID, sign } from 'node:crypto';
import { stringifyJson } from '@playbus/contracts';
import { type MockServer, startMockServer } from './mock-server';

export interface MockProvider extends MockServer {
  /** What it says of whoever signs in next. These replace the ID token's own claims. */
  claims: Record<string, unknown>;
  /** The PLAYBUS_OIDC_* settings that lead to it. */
  settings: Record<string, string>;
}

const CLIENT = { id: 'playbus-console', secret: 'a-secret-of-the-test' };

/** An OpenID provider on loopback that signs anyone in at once, and insists on PKCE. */
export async function startMockProvider(): Promise<MockProvider> {
  const { publicKey, privateKey } = generateKeyPairSync('rsa', { modulusLength: 2048 });
  const asked = new Map<string, URLSearchParams>();
  const server = await startMockServer();
  const { url } = server;
  const settings = {
    PLAYBUS_OIDC_ISSUER: url,
    PLAYBUS_OIDC_CLIENT_ID: CLIENT.id,
    PLAYBUS_OIDC_CLIENT_SECRET: CLIENT.secret,
  };
  const provider: MockProvider = { ...server, claims: {}, settings };

  const idToken = (nonce: string | null): string => {
    const iat = Math.floor(Date.now() / 1000);
    const own = { iss: url, aud: CLIENT.id, sub: 'someone', iat, exp: iat + 300, nonce };
    const signed = [{ alg: 'RS256' }, { ...own, ...provider.claims }]
      .map((part) => Buffer.from(stringifyJson(part)).toString('base64url'))
      .join('.');
    return `${signed}.${sign('sha256', Buffer.from(signed), privateKey).toString('base64url')}`;
  };

  server.answer(({ path, text }) => {
    const { pathname, searchParams } = new URL(path, url);
    if (pathname === '/keys') return { body: { keys: [publicKey.export({ format: 'jwk' })] } };
    if (pathname === '/authorize') {
      const code = randomUUID();
      asked.set(code, searchParams);
      const location = `${searchParams.get('redirect_uri')}?code=${code}&state=${searchParams.get('state')}`;
      return { status: 302, headers: { location } };
    }
    if (pathname === '/token') {
      const form = new URLSearchParams(text);
      const request = asked.get(form.get('code') ?? '');
      asked.delete(form.get('code') ?? '');
      const isValid =
        request?.get('code_challenge') ===
          hash('sha256', form.get('code_verifier') ?? '', 'base64url') &&
        request.get('redirect_uri') === form.get('redirect_uri') &&
        form.get('client_secret') === CLIENT.secret;
      if (!isValid) return { status: 400, body: { error: 'invalid_grant' } };
      return {
        body: { access_token: 'a', token_type: 'Bearer', id_token: idToken(request.get('nonce')) },
      };
    }
    const endpoints = {
      authorization_endpoint: `${url}/authorize`,
      token_endpoint: `${url}/token`,
    };
    return { body: { issuer: url, jwks_uri: `${url}/keys`, ...endpoints } };
  });
  return provider;
}
